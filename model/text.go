package model

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileBytes is over fifty times the contest's largest table.
const maxFileBytes = 1 << 30

// readText returns a file's text, unpacked and without a byte-order mark, and
// whether it had one. Without a mark the bytes stay as they are, so ids in
// any encoding reach the plan unchanged.
func readText(path string) (text []byte, marked bool, err error) {
	raw, err := readUnpacked(path)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	}
	if err == nil && bytes.IndexByte(text, 0) >= 0 {
		err = errors.New("it is not plain text: save it as CSV in UTF-8, or name it .gz if it is packed")
	}
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return nil, false, &InputError{File: path, Cause: "cannot be read: " + err.Error()}
	}
	return text, !bytes.Equal(text, raw), nil
}

// Packed reports whether a file of this name is gzipped.
func Packed(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

func readUnpacked(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	var source io.Reader = file
	var raw bytes.Buffer
	if info, err := file.Stat(); err == nil {
		raw.Grow(int(min(info.Size(), maxFileBytes)) + bytes.MinRead)
	}
	if Packed(path) {
		source, err = gzip.NewReader(file)
	}
	if err == nil {
		_, err = raw.ReadFrom(io.LimitReader(source, maxFileBytes+1))
	}
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the gzip data is cut short: copy the file again")
	case raw.Len() > maxFileBytes:
		return nil, fmt.Errorf("it is above the limit of %d MiB", maxFileBytes>>20)
	}
	return raw.Bytes(), err
}
