package model

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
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

// Text is a file's contents, unpacked and without a byte-order mark. If it had
// none, the bytes stay as they are, so ids in any encoding reach the plan unchanged.
type Text struct {
	Bytes  []byte
	Marked bool
	Digest string // of the file, unpacked
}

// Digest is the SHA-256 of some bytes, in hexadecimal.
func Digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// ReadText reads any of the program's inputs. Its error is an *InputError.
func ReadText(path string) (Text, error) {
	var text []byte
	raw, err := readUnpacked(path)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	}
	if err == nil && bytes.IndexByte(text, 0) >= 0 {
		err = errors.New("it is not plain text: save it as text in UTF-8, or name it .gz if it is packed")
	}
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return Text{}, &InputError{File: path, Cause: "cannot be read: " + err.Error()}
	}
	return Text{text, !bytes.Equal(text, raw), Digest(raw)}, nil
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
