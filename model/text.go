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

// Text is a file's contents, unpacked and without a byte-order mark. If it had
// none, the bytes stay as they are, so ids in any encoding reach the plan unchanged.
type Text struct {
	Bytes  []byte
	Marked bool
	Digest string // of the file, unpacked
}

// Digest is the SHA-256 of some bytes, in hexadecimal.
func Digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Packed reports whether a file of this name is gzipped.
func Packed(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

// ReadText reads any of the program's inputs. Its error is an *InputError.
func ReadText(path string) (Text, error) {
	text, fault := readText(path)
	if fault != nil {
		return Text{}, fault
	}
	return text, nil
}

var (
	errTooLarge = fmt.Errorf("it is above the limit of %d MiB, unpacked: split the fleet", maxFileBytes>>20)
	errCut      = errors.New("the gzip data is cut short: copy the file again")
	errNotText  = errors.New("it is not plain text: save it as CSV in UTF-8, or name it .gz if it is packed")
)

func readText(path string) (Text, *InputError) {
	var text []byte
	raw, err := readFile(path)
	if err == nil && Packed(path) {
		raw, err = unpack(raw)
	}
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	}
	at := place{file: path}
	if nul := bytes.IndexByte(text, 0); nul >= 0 {
		at.line, err = lineAt(text, nul), errNotText
	} else if errors.Is(err, errCut) {
		at.line = lineAt(raw, len(raw))
	} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return Text{}, at.fault("", "cannot be read: %v", err)
	}
	return Text{text, !bytes.Equal(text, raw), Digest(raw)}, nil
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return readAbout(file, info.Size())
}

// readAbout reads what should have so many bytes. A pipe may have more.
func readAbout(source io.Reader, size int64) ([]byte, error) {
	if size > maxFileBytes {
		return nil, errTooLarge
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	n, err := data.ReadFrom(io.LimitReader(source, maxFileBytes+1))
	if n > maxFileBytes {
		return nil, errTooLarge
	}
	return data.Bytes(), err
}

// unpack measures the data first, so that it refuses too much without holding it. It returns what precedes a cut.
func unpack(packed []byte) (data []byte, err error) {
	source, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		size, _ := io.Copy(io.Discard, io.LimitReader(source, maxFileBytes+1)) // the second reading meets the same error
		if err = source.Reset(bytes.NewReader(packed)); err == nil {
			data, err = readAbout(source, size)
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
