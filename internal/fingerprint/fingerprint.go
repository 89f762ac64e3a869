// Package fingerprint tells whether a file or a folder is still as a run found it.
package fingerprint

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// GoFiles stands for the names of the Go files in a folder, as the last element of a path.
const GoFiles = "*.go"

// Of returns the SHA-256 of a file's contents or of the names in a folder, and ""
// for anything else or what cannot be read. It gives up once stopped, if not nil, says so.
func Of(path string, stopped func() bool) string {
	h := sha256.New()
	info, err := os.Stat(path)
	switch {
	case filepath.Base(path) == GoFiles:
		err = addNames(h, filepath.Dir(path), ".go")
	case err != nil:
	case info.IsDir():
		err = addNames(h, path, "")
	case info.Mode().IsRegular():
		err = addContents(h, path, stopped)
	default:
		return "" // reading a pipe would take its contents away from the reader
	}
	if err != nil {
		return ""
	}
	return hex.EncodeToString(h.Sum(nil))
}

func addContents(h hash.Hash, path string, stopped func() bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for stopped == nil || !stopped() {
		if _, err := io.CopyN(h, file, 16<<20); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return os.ErrDeadlineExceeded
}

// addNames adds those with a suffix. It leaves out hidden files, notebooks, and what a sweep writes.
func addNames(h hash.Hash, dir, suffix string) error {
	entries, err := os.ReadDir(dir)
	var tables []string
	for _, entry := range entries {
		if stem, ok := strings.CutSuffix(entry.Name(), ".points"); ok {
			tables = append(tables, entry.Name(), stem+".csv", stem+".partial.csv")
		}
	}
	for _, entry := range entries {
		name := entry.Name()
		ours := filepath.Ext(name) == ".ipynb" || slices.Contains(tables, name)
		if strings.HasSuffix(name, suffix) && name[0] != '.' && !ours {
			fmt.Fprintf(h, "%q\n", name)
		}
	}
	return err
}
