package gaugefile

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
)

// A LIME file is a chain of records, each a limeHeader and a payload padded
// to a multiple of eight bytes.
type limeHeader struct {
	Magic   uint32
	Version uint16
	Flags   uint16
	Length  uint64
	Type    [128]byte
}

const (
	limeMagic      = 0x456789ab
	limeHeaderSize = 144
	messageBegin   = 1 << 15
	messageEnd     = 1 << 14
	maxXML         = 1 << 20
	maxRecords     = 1 << 12
)

type record struct {
	kind    string
	payload *io.SectionReader
}

func padding(length int64) int64 { return -length & 7 }

// readRecords lists the records of a file, and checks that none is cut short.
func readRecords(file *io.SectionReader) ([]record, error) {
	var records []record
	for offset := int64(0); offset < file.Size(); {
		if len(records) == maxRecords {
			return nil, fmt.Errorf("the file has more than %d LIME records", maxRecords)
		}
		var h limeHeader
		if err := binary.Read(io.NewSectionReader(file, offset, limeHeaderSize), binary.BigEndian, &h); err != nil {
			return nil, fmt.Errorf("the LIME record header at byte %d is truncated: %w", offset, err)
		}
		if h.Magic != limeMagic {
			return nil, fmt.Errorf("the file is corrupt: no LIME record starts at byte %d", offset)
		}
		kind, _, _ := bytes.Cut(h.Type[:], []byte{0})
		offset += limeHeaderSize
		left, length := file.Size()-offset, int64(h.Length)
		if h.Length > uint64(left) || length+padding(length) > left {
			return nil, fmt.Errorf("the record %q is truncated: it has %d bytes before padding, and %d are left", kind, h.Length, left)
		}
		records = append(records, record{string(kind), io.NewSectionReader(file, offset, length)})
		offset += length + padding(length)
	}
	return records, nil
}

// text returns the payload without a final NUL.
func (r record) text() ([]byte, error) {
	b, err := io.ReadAll(io.NewSectionReader(r.payload, 0, maxXML))
	return bytes.TrimRight(b, "\x00"), err
}

// Lattice codes print their XML by hand, and some get a quote or an ampersand wrong. Every value
// that is used is the ASCII text of an element, so declarations and attributes are dropped unread.
var declarationOrAttributes = regexp.MustCompile(`<\?[^>]*>|(<[\w:.-]+)\s[^<>]*?(/?>)`)

func (r record) unmarshal(v any) error {
	b, err := r.text()
	if err == nil {
		b = declarationOrAttributes.ReplaceAll(bytes.ToValidUTF8(b, nil), []byte("$1$2"))
		d := xml.NewDecoder(bytes.NewReader(b))
		d.Strict = false
		err = d.Decode(v)
	}
	if err != nil {
		return fmt.Errorf("the record %q: %w", r.kind, err)
	}
	return nil
}

// A limeWriter writes records until its first error.
type limeWriter struct {
	w   io.Writer
	err error
}

func (l *limeWriter) record(kind string, flags uint16, length int64, payload func() error) {
	if l.err != nil {
		return
	}
	h := limeHeader{Magic: limeMagic, Version: 1, Flags: flags, Length: uint64(length)}
	copy(h.Type[:], kind)
	if l.err = binary.Write(l.w, binary.BigEndian, h); l.err == nil {
		l.err = payload()
	}
	if l.err == nil {
		_, l.err = l.w.Write(make([]byte, padding(length)))
	}
}

func (l *limeWriter) xml(kind string, flags uint16, format string, args ...any) {
	l.text(kind, flags, fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8"?>`+format, args...))
}

func (l *limeWriter) text(kind string, flags uint16, text []byte) {
	l.record(kind, flags, int64(len(text)), func() error {
		_, err := l.w.Write(text)
		return err
	})
}
