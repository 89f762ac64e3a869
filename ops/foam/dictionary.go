package foam

import (
	"path/filepath"
	"slices"
	"strings"
)

// A dictionary has entries, of which a later one hides an earlier one of its key.
type dictionary struct {
	entries []entry
	parent  *dictionary
	depth   int
	files   *int // included so far
}

// An entry is a dictionary, or else a value that is read when it is needed.
type entry struct {
	key   string
	inner *dictionary
	value scanner
}

// dictionary reads entries up to a closing brace, or to the end of the file.
func (s *scanner) dictionary(parent *dictionary) *dictionary {
	d := &dictionary{parent: parent, files: new(int)}
	if parent != nil {
		d.depth, d.files = parent.depth+1, parent.files
	}
	s.entries(d, d.depth)
	return d
}

func (s *scanner) entries(d *dictionary, depth int) {
	if depth > deepest {
		s.fail("dictionaries or included files are nested more than %d deep", deepest)
	}
	for key := s.next(); key != "" && key != "}"; key = s.next() {
		switch {
		case key == ";":
		case key == "#include":
			s.include(d, strings.Trim(s.next(), `"`), depth)
		case key == "#includeEtc" || key == "#inputMode":
			s.next() // what OpenFOAM's own files say about constraints, the mesh says too
		case key[0] == '#':
			s.fail("%.40s is not read; write the file out with foamDictionary -expand", key)
		case key[0] == '$':
			if e := d.macro(key); e != nil && e.inner != nil && len(e.inner.entries) < mostFiles {
				d.entries = append(d.entries, e.inner.entries...)
			} else {
				s.fail("%.40s is not a dictionary that has been defined", key)
			}
		case s.peek() == "{":
			s.next()
			inner := s.dictionary(d)
			d.entries = append(d.entries, entry{key: key, inner: inner})
		default:
			d.entries = append(d.entries, entry{key: key, value: *s})
			s.skipValue(key)
		}
	}
}

func (s *scanner) skipValue(key string) {
	for word, open := s.next(), 0; word != ";" || open > 0; word = s.next() {
		switch word {
		case "(", "{":
			open++
		case ")", "}":
			open--
		}
		if word == "" || open < 0 {
			s.fail("the entry %.40q does not end with a semicolon", key)
			return
		}
	}
}

func (s *scanner) include(d *dictionary, name string, depth int) {
	if *d.files++; *d.files > mostFiles {
		s.fail("more than %d files are included", mostFiles)
		return
	}
	other, err := open(filepath.Join(filepath.Dir(s.path), name))
	if err != nil {
		s.fail("%v", err)
		return
	}
	other.entries(d, depth+1)
	s.err = other.err
}

func (d *dictionary) find(key string) *entry {
	for i, e := range slices.Backward(d.entries) {
		if e.key == key || e.key == `"`+key+`"` {
			return &d.entries[i]
		}
	}
	return nil
}

// macro finds what $name or ${name} stands for, here or further out.
func (d *dictionary) macro(name string) *entry {
	for name = strings.Trim(name, "${}:/!"); d != nil; d = d.parent {
		if e := d.find(name); e != nil {
			return e
		}
	}
	return nil
}

// word returns the first word of an entry, or "".
func (d *dictionary) word(key string) string {
	if e := d.find(key); e != nil {
		return d.expand(&e.value).peek()
	}
	return ""
}

// expand returns a scanner on a value, or on what it stands for if it starts with a macro.
func (d *dictionary) expand(value *scanner) *scanner {
	s := *value
	for range deepest {
		name := s.peek()
		if !strings.HasPrefix(name, "$") {
			break
		}
		e := d.macro(name)
		if e == nil || e.inner != nil {
			s.fail("%.40s has no value", name)
			break
		}
		s = e.value
	}
	return &s
}
