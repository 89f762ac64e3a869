package gaugefile

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
)

// runVersion is the version of the gopherlabRun element.
const runVersion = 1

// openLIME reads the first field of an ILDG file, or of a plain SciDAC file,
// which can have other dimensions than four. dims are for a file that states none.
func openLIME(file *io.SectionReader, dims []int) (*Reader, error) {
	records, err := readRecords(file)
	if err != nil {
		return nil, err
	}
	isData := func(r record) bool { return r.kind == "ildg-binary-data" || r.kind == "scidac-binary-data" }
	at := slices.IndexFunc(records, isData)
	if at < 0 {
		return nil, errors.New("the LIME file has no ildg-binary-data record: it is truncated, or holds no gauge field")
	}
	// The field's records are those before the next field's data; its checksum follows its own.
	named := map[string]record{}
	for i, r := range records {
		if i > at && isData(r) {
			break
		}
		if _, seen := named[r.kind]; i < at && r.kind != "scidac-checksum" || i > at && !seen {
			named[r.kind] = r
		}
	}
	r := &Reader{rows: 3}
	_, isSciDAC := named["scidac-private-file-xml"]
	if format, ok := named["ildg-format"]; ok {
		err = r.ildgShape(format)
	} else if isSciDAC {
		err = r.scidacShape(named)
	} else {
		err = r.givenShape(dims, records[at].payload.Size())
	}
	if err != nil {
		return nil, err
	}
	if err := r.locate(records[at].payload, 0, records[at].payload.Size()); err != nil {
		return nil, err
	}
	if user, ok := named["scidac-record-xml"]; ok {
		if err := r.readRun(user); err != nil {
			return nil, err
		}
	}
	return r, r.scidacChecksum(named)
}

func (r *Reader) ildgShape(format record) error {
	v := struct {
		Field     string `xml:"field"`
		Rows      int    `xml:"rows"`
		Precision int    `xml:"precision"`
		X         int    `xml:"lx"`
		Y         int    `xml:"ly"`
		Z         int    `xml:"lz"`
		T         int    `xml:"lt"`
	}{Rows: 3}
	if err := format.unmarshal(&v); err != nil {
		return err
	}
	if !strings.EqualFold(strings.TrimSpace(v.Field), "su3gauge") {
		return fmt.Errorf("the ILDG file holds the field %.40q, not su3gauge", v.Field)
	}
	if v.Precision != 32 && v.Precision != 64 || v.Rows != 2 && v.Rows != 3 {
		return fmt.Errorf("the ILDG file has precision %d and %d rows, not 32 or 64 and 2 or 3", v.Precision, v.Rows)
	}
	r.Dims, r.Bits, r.rows = []int{v.X, v.Y, v.Z, v.T}, v.Precision, v.Rows
	return nil
}

func (r *Reader) scidacShape(named map[string]record) error {
	var v struct {
		Dims      string `xml:"dims"`
		Precision string `xml:"precision"`
	}
	for _, kind := range []string{"scidac-private-file-xml", "scidac-private-record-xml"} {
		description, ok := named[kind]
		if !ok {
			return fmt.Errorf("the LIME file has neither an ildg-format nor a %s record", kind)
		}
		if err := description.unmarshal(&v); err != nil {
			return err
		}
	}
	for _, text := range strings.Fields(v.Dims) {
		n, err := strconv.Atoi(text)
		if err != nil {
			return fmt.Errorf("the SciDAC extent %.40q is not a whole number", text)
		}
		r.Dims = append(r.Dims, n)
	}
	r.Bits = map[string]int{"F": 32, "D": 64}[strings.TrimSpace(v.Precision)]
	if len(r.Dims) < 2 || len(r.Dims) > 4 || r.Bits == 0 {
		return fmt.Errorf("the SciDAC file has %d dimensions and precision %.40q, not 2 to 4 and F or D", len(r.Dims), v.Precision)
	}
	return nil
}

// givenShape takes the extents from the caller, and the precision and rows from the length.
func (r *Reader) givenShape(dims []int, length int64) error {
	if len(dims) == 0 {
		return errors.New("the file has no ildg-format record, so it does not state its extents; " +
			"give them after the path, as in ReadFile[complex128](path, 16, 16, 16, 32)")
	}
	r.Dims = slices.Clone(dims)
	for _, r.rows = range []int{3, 2} {
		for _, r.Bits = range []int{64, 32} {
			if r.links()*float64(r.linkBytes()) == float64(length) {
				return nil
			}
		}
	}
	return fmt.Errorf("the extents %v do not fit the file's %d bytes of links, in either precision", dims, length)
}

// scidacChecksum finds the checksum, which ILDG leaves optional and SciDAC requires.
func (r *Reader) scidacChecksum(named map[string]record) error {
	sum, ok := named["scidac-checksum"]
	if !ok {
		if _, required := named["scidac-private-record-xml"]; required {
			return errors.New("the file is truncated: no scidac-checksum record follows the data")
		}
		return nil
	}
	var v struct {
		A string `xml:"suma"`
		B string `xml:"sumb"`
	}
	if err := sum.unmarshal(&v); err != nil {
		return err
	}
	r.sum = &scidacSum{siteBytes: len(r.Dims) * r.linkBytes()}
	return r.state(v.A, v.B)
}

// readRun takes the generator from the user's record, if we wrote that.
func (r *Reader) readRun(user record) error {
	text, err := user.text()
	if err != nil || !bytes.Contains(text, []byte("<gopherlabRun>")) {
		return err
	}
	var v struct {
		Version   int    `xml:"version"`
		Generator string `xml:"generator"`
		CRC       uint32 `xml:"crc"`
	}
	if err := user.unmarshal(&v); err != nil {
		return err
	}
	if v.Version != runVersion {
		return fmt.Errorf("the run has format version %d; this Gopherlab reads version %d", v.Version, runVersion)
	}
	r.Generator, err = hex.DecodeString(v.Generator)
	if err != nil || v.CRC != runCRC(r.Dims, r.Generator) {
		return errors.New("the file is corrupt: the saved generator or the extents fail their checksum")
	}
	return nil
}

func runCRC(dims []int, generator []byte) uint32 {
	return crc32.ChecksumIEEE(fmt.Appendf(nil, "%s %x", spaced(dims), generator))
}

func spaced(dims []int) string { return strings.Trim(fmt.Sprint(dims), "[]") }

// WriteLIME writes a SciDAC file, which in four dimensions is also an ILDG
// file. A generator that is not nil goes into the user's record.
func WriteLIME[T mat3.Complex](w io.Writer, links Links[T], generator []byte) error {
	d := len(links.Dims)
	sum := &scidacSum{siteBytes: d * links.linkBytes()}
	length := int64(sum.siteBytes)
	for _, n := range links.Dims {
		length *= int64(n)
	}
	const info = "<info>SU(3) gauge field written by Gopherlab</info>"
	user := info
	if generator != nil {
		user = fmt.Sprintf("<gopherlabRun><version>%d</version><generator>%x</generator><crc>%d</crc></gopherlabRun>",
			runVersion, generator, runCRC(links.Dims, generator))
	}
	l := limeWriter{w: w}
	l.xml("scidac-private-file-xml", messageBegin,
		"<scidacFile><version>1.1</version><spacetime>%d</spacetime><dims>%s </dims><volfmt>0</volfmt></scidacFile>", d, spaced(links.Dims))
	l.xml("scidac-file-xml", messageEnd, info)
	// The date is fixed, so that equal fields give equal files.
	l.xml("scidac-private-record-xml", messageBegin,
		"<scidacRecord><version>1.1</version><date>Thu Jan  1 00:00:00 1970 UTC</date><recordtype>0</recordtype>"+
			"<datatype>QDP_%[1]s3_ColorMatrix</datatype><precision>%[1]s</precision><colors>3</colors><spins>1</spins>"+
			"<typesize>%d</typesize><datacount>%d</datacount></scidacRecord>",
		map[int]string{32: "F", 64: "D"}[links.bits()], links.linkBytes(), d)
	l.xml("scidac-record-xml", 0, "%s", user)
	kind := "scidac-binary-data"
	if d == 4 {
		kind = "ildg-binary-data"
		l.xml("ildg-format", 0, `<ildgFormat xmlns="http://www.lqcd.org/ildg"><version>1.0</version><field>su3gauge</field>`+
			"<precision>%d</precision><lx>%d</lx><ly>%d</ly><lz>%d</lz><lt>%d</lt></ildgFormat>",
			links.bits(), links.Dims[0], links.Dims[1], links.Dims[2], links.Dims[3])
		// The file's name in ILDG's catalogue, without which Grid aborts.
		l.text("ildg-data-lfn", 0, []byte("lfn://unregistered/gopherlab"))
	}
	l.record(kind, 0, length, func() error { return links.write(w, sum) })
	words := sum.words()
	l.xml("scidac-checksum", messageEnd, "<scidacChecksum><version>1.0</version><suma>%x</suma><sumb>%x</sumb></scidacChecksum>", words[0], words[1])
	return l.err
}
