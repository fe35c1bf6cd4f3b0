package table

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

// Text is a file's contents, unpacked. A file with a byte-order mark is converted to UTF-8 without
// the mark. Any other keeps its bytes, so ids in any encoding can be written back unchanged.
type Text struct {
	Bytes  []byte
	Marked bool   // the file had a byte-order mark
	Digest string // of the file, unpacked
}

// Digest is the SHA-256 of some bytes, in hexadecimal.
func Digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// IsGzipName reports whether a file of this name is gzipped.
func IsGzipName(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

// ReadText reads a text file, which may be gzipped. Its error is an *Error.
func ReadText(path string, maxBytes Limit) (Text, error) {
	text, err := readText(path, maxBytes)
	if err != nil {
		return Text{}, err
	}
	return text, nil
}

var (
	errTooLarge = errors.New("it is above the limit")
	errCut      = errors.New("the gzip data is cut short: copy the file again")
	errNotText  = errors.New("it is not plain text: save it as CSV in UTF-8, or name it .gz if it is packed")
)

func readText(path string, maxBytes Limit) (Text, *Error) {
	var text []byte
	raw, err := readFile(path, int64(maxBytes.Max))
	if err == nil && IsGzipName(path) {
		raw, err = unpack(raw, int64(maxBytes.Max))
	}
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	}
	at := Position{File: path}
	if nul := bytes.IndexByte(text, 0); nul >= 0 {
		at.Line, err = lineAt(text, nul), errNotText
	} else if errors.Is(err, errCut) {
		at.Line = lineAt(raw, len(raw))
	} else if errors.Is(err, errTooLarge) {
		err = fmt.Errorf("%w of %d MiB, unpacked: %s", err, maxBytes.Max>>20, maxBytes.Advice)
	} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return Text{}, at.Errorf("", "cannot be read: %v", err)
	}
	return Text{text, !bytes.Equal(text, raw), Digest(raw)}, nil
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

func readFile(path string, maxBytes int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return readAll(file, info.Size(), maxBytes)
}

// readAll reads up to maxBytes. expectedSize only sizes the buffer, since a pipe may hold more than it reports.
func readAll(source io.Reader, expectedSize, maxBytes int64) ([]byte, error) {
	if expectedSize > maxBytes {
		return nil, errTooLarge
	}
	data := bytes.NewBuffer(make([]byte, 0, expectedSize+bytes.MinRead))
	n, err := data.ReadFrom(io.LimitReader(source, maxBytes+1))
	if n > maxBytes {
		return nil, errTooLarge
	}
	return data.Bytes(), err
}

// unpack decompresses twice: first to measure, so that it can refuse too much data without holding it.
// With errCut it returns the data up to the cut.
func unpack(packed []byte, maxBytes int64) (data []byte, err error) {
	source, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		size, _ := io.Copy(io.Discard, io.LimitReader(source, maxBytes+1)) // the second reading meets the same error
		err = source.Reset(bytes.NewReader(packed))
		if err == nil {
			data, err = readAll(source, size, maxBytes)
		}
	}
	switch {
	case err == nil, errors.Is(err, errTooLarge):
		return data, err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return data, errCut
	}
	return nil, fmt.Errorf("%w: copy the file again, or take .gz off its name if it is not packed", err)
}
