package wire

import (
	"encoding/base64"
	"strings"
)

// Unconnected is given what a program that is no worker shows, unless it is nil.
var Unconnected func(*Bundle) error

var imageExtensions = map[string]string{
	"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/svg+xml": "svg",
}

// Pictures returns the files of the pictures in a bundle's data, by extension.
func Pictures(data map[string]any) (map[string][]byte, error) {
	pictures := map[string][]byte{}
	for mime, extension := range imageExtensions {
		text, ok := data[mime].(string)
		if page, _ := data["text/html"].(string); extension == "gif" && !ok { // an animation
			_, text, ok = strings.Cut(page, `src="data:image/gif;base64,`)
			text, _, _ = strings.Cut(text, `"`)
		}
		if !ok {
			continue
		}
		file, err := []byte(text), error(nil)
		if extension != "svg" {
			file, err = base64.StdEncoding.DecodeString(text)
		}
		if err != nil {
			return nil, err
		}
		pictures[extension] = file
	}
	return pictures, nil
}

// BundleOf returns a value as package display shows it. That package sets it.
var BundleOf func(value any) (*Bundle, error)
