package notebook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"
)

// MaxSize is the size in bytes of the largest notebook that is read.
const MaxSize = 1 << 30

// Read reads the notebook at path.
func Read(path string) (*Notebook, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > MaxSize {
		return nil, fmt.Errorf("%s: larger than the limit of 1 GiB for a notebook", path)
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxSize))
	if err != nil {
		return nil, err
	}
	nb, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return nb, nil
}

// Parse decodes the content of an .ipynb file.
func Parse(data []byte) (*Notebook, error) {
	value, err := parseJSON(bytes.TrimPrefix(data, []byte("\ufeff")))
	if err != nil {
		return nil, fmt.Errorf("not a notebook: %w", err)
	}
	f := fieldsOf(value)
	_, hasCells := f.rest["cells"]
	major := f.count("nbformat")
	nb := &Notebook{minor: f.count("nbformat_minor"), Metadata: f.object("metadata"), rest: f.rest}
	cells := f.list("cells")
	switch {
	case f.err != nil:
		return nil, fmt.Errorf("not a notebook: %w", f.err)
	case major != 0 && major != 4:
		return nil, fmt.Errorf("nbformat %d is not supported; convert it to 4 with jupyter nbconvert --to notebook", major)
	case major == 0 || !hasCells:
		return nil, errors.New(`not a notebook: "nbformat" or "cells" is missing`)
	}
	for i, value := range cells {
		c, err := parseCell(value)
		if err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
		nb.Cells = append(nb.Cells, c)
	}
	return nb, nil
}

func parseJSON(data []byte) (value any, err error) {
	if !utf8.Valid(data) {
		return nil, errors.New("the file is not UTF-8 text; save it as UTF-8")
	}
	// Unlike a Decoder, Unmarshal checks the whole input and gives the place of a fault.
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal(data, &struct{}{}), &syntax) {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), syntax)
	}
	err = decoder(data).Decode(&value)
	return value, err
}

func parseCell(value any) (*Cell, error) {
	f := fieldsOf(value)
	_, hasSource := f.rest["source"]
	c := &Cell{
		Type: f.string("cell_type"), ID: f.string("id"), Source: f.text("source"),
		Metadata: f.object("metadata"), Count: f.count("execution_count"), rest: f.rest,
	}
	if c.Type != Code && c.Type != "markdown" && c.Type != "raw" {
		f.fail("cell_type", `"code", "markdown" or "raw"`)
	}
	if !hasSource {
		f.fail("source", "present")
	}
	for i, value := range f.list("outputs") {
		o, err := parseOutput(value)
		if err != nil {
			return nil, fmt.Errorf("output %d: %w", i+1, err)
		}
		c.Outputs = append(c.Outputs, o)
	}
	return c, f.err
}
