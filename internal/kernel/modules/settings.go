package modules

import (
	"regexp"
	"strings"
)

// Settings are those of the user's that change which code the go command builds.
type Settings struct {
	Work    string // GOWORK
	Tags    string // with commas between them
	Mod     string // the flag -mod
	ModFile string
	Ignored []string // flags that change the code, and that cells are built without
}

var flagField = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

// ParseSettings reads the values of GOWORK and GOFLAGS.
func ParseSettings(work, flags string) Settings {
	s := Settings{Work: work}
	for _, field := range flagField.FindAllString(flags, -1) {
		name, value, _ := strings.Cut(strings.TrimLeft(strings.Trim(field, `'"`), "-"), "=")
		switch {
		case name == "tags":
			s.Tags = strings.Join(strings.Fields(strings.ReplaceAll(value, ",", " ")), ",")
		case name == "mod":
			s.Mod = value
		case name == "modfile":
			s.ModFile = value
		case name == "overlay", name == "toolexec", name == "ldflags" && strings.Contains(value, "-X"):
			s.Ignored = append(s.Ignored, "-"+name)
		}
	}
	return s
}
