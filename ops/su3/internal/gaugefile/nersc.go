package gaugefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
)

const maxNERSCHeader = 1 << 16

func isNERSC(start []byte) bool {
	first, _, _ := bytes.Cut(bytes.TrimLeft(start, "\ufeff \t\r\n"), []byte("\n"))
	return bytes.EqualFold(bytes.TrimSpace(first), []byte("BEGIN_HEADER"))
}

// nerscFields returns the header's KEY = VALUE lines in upper case, and its length.
func nerscFields(start []byte) (map[string]string, int64, error) {
	fields := map[string]string{}
	var length int64
	for line := range bytes.Lines(start) {
		length += int64(len(line))
		key, value, assigns := strings.Cut(strings.ToUpper(string(line)), "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		if key == "END_HEADER" {
			return fields, length, nil
		}
		if assigns && value != "" {
			fields[key] = value
		}
	}
	return nil, 0, fmt.Errorf("the NERSC header is truncated: no END_HEADER in its first %d bytes", len(start))
}

func openNERSC(file *io.SectionReader, start []byte) (*Reader, error) {
	fields, length, err := nerscFields(start)
	if err != nil {
		return nil, err
	}
	r := &Reader{}
	if err := r.nerscShape(fields); err != nil {
		return nil, err
	}
	if err := r.locate(file, length, file.Size()-length); err != nil {
		return nil, err
	}
	if order := fields["FLOATING_POINT"]; strings.HasSuffix(order, "LITTLE") {
		r.little = true
	} else if !strings.HasSuffix(order, "BIG") {
		// Codes disagree on what a bare IEEE32 means, but only one order gives SU(3).
		if r.little, err = r.looksLittle(); err != nil {
			return nil, err
		}
	}
	r.sum = &nerscSum{little: r.little}
	if sum, ok := fields["CHECKSUM"]; ok {
		err = r.state(sum)
	}
	var plaquetteErr, traceErr error
	r.Plaquette, plaquetteErr = figure(fields, "PLAQUETTE")
	r.LinkTrace, traceErr = figure(fields, "LINK_TRACE")
	return r, errors.Join(err, plaquetteErr, traceErr)
}

func (r *Reader) nerscShape(fields map[string]string) error {
	switch datatype := fields["DATATYPE"]; datatype {
	case "4D_SU3_GAUGE":
		r.rows = 2
	case "4D_SU3_GAUGE_3X3":
		r.rows = 3
	default:
		return fmt.Errorf("DATATYPE is %.40q, not 4D_SU3_GAUGE or 4D_SU3_GAUGE_3x3", datatype)
	}
	switch format := fields["FLOATING_POINT"]; format {
	case "", "IEEE32", "IEEE32BIG", "IEEE32LITTLE":
		r.Bits = 32
	case "IEEE64", "IEEE64BIG", "IEEE64LITTLE":
		r.Bits = 64
	default:
		return fmt.Errorf("FLOATING_POINT is %.40q, not IEEE32 or IEEE64 followed by BIG or LITTLE", format)
	}
	for mu := 1; mu <= 4; mu++ {
		key := fmt.Sprint("DIMENSION_", mu)
		n, err := strconv.Atoi(fields[key])
		if err != nil {
			return fmt.Errorf("%s is %.40q, not a whole number", key, fields[key])
		}
		r.Dims = append(r.Dims, n)
	}
	return nil
}

// looksLittle reports whether the first link is in SU(3) only when read little-endian.
func (r *Reader) looksLittle() (bool, error) {
	stored := make([]byte, r.linkBytes())
	if _, err := r.data.ReadAt(stored, 0); err != nil {
		return false, err
	}
	var link [1]mat3.Wide
	trial := *r
	trial.little = true
	trial.decode(link[:], stored)
	return link[0].Defect() < 0.01, nil
}

// figure parses the field, if it is there. Fortran writes exponents with a D.
func figure(fields map[string]string, key string) (*Figure, error) {
	text, ok := fields[key]
	if !ok {
		return nil, nil
	}
	number := strings.Replace(text, "D", "E", 1)
	value, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return nil, fmt.Errorf("%s is %.40q, not a number", key, text)
	}
	mantissa, exponent, _ := strings.Cut(number, "E")
	_, decimals, _ := strings.Cut(mantissa, ".")
	power, _ := strconv.Atoi(exponent) // 0 without an exponent
	return &Figure{value, math.Pow10(power - len(decimals))}, nil
}

// WriteNERSC writes a four-dimensional field with three rows, big-endian. It
// goes through the links twice, since their checksum comes first.
func WriteNERSC[T mat3.Complex](w io.Writer, links Links[T], plaquette, linkTrace float64) error {
	var sum nerscSum
	for chunk := range links.Chunks {
		sum.addNative(hostmem.Cast[uint32](chunk))
	}
	b := []byte("BEGIN_HEADER\nHDR_VERSION = 1.0\nDATATYPE = 4D_SU3_GAUGE_3x3\nSTORAGE_FORMAT = 1.0\n")
	for mu, n := range links.Dims {
		b = fmt.Appendf(b, "DIMENSION_%d = %d\n", mu+1, n)
	}
	for mu := range links.Dims {
		b = fmt.Appendf(b, "BOUNDARY_%d = PERIODIC\n", mu+1)
	}
	b = fmt.Appendf(b, "CHECKSUM = %08x\nLINK_TRACE = %.14f\nPLAQUETTE = %.14f\n", sum.sum, linkTrace, plaquette)
	b = fmt.Appendf(b, "ENSEMBLE_ID = gopherlab\nSEQUENCE_NUMBER = 0\nCREATOR = gopherlab\nFLOATING_POINT = IEEE%dBIG\n", links.bits())
	if _, err := w.Write(append(b, "END_HEADER\n"...)); err != nil {
		return err
	}
	return links.write(w, nil)
}
