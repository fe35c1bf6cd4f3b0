package yarn

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	// maxReply holds some thousands of queues.
	maxReply = 64 << 20
	// maxToken bounds what is held of a reply at once. An access list is the longest string in one.
	maxToken = 1 << 20
)

// decode streams a reply, and keeps only the fields that reply has. Most of a reply is not needed, and all clusters are
// polled at once. Package encoding/json would buffer the whole reply first.
func decode(body io.Reader, reply any) error {
	buffered := bufio.NewReader(body)
	peeked, err := buffered.Peek(80)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	opening, limited := string(peeked), &limitedReader{body: buffered}
	// To find a repeated name, the decoder would keep every name of an object.
	limited.decoder = jsontext.NewDecoder(limited, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	err = json.UnmarshalDecode(limited.decoder, reply, json.MatchCaseInsensitiveNames(true))
	if err == nil {
		_, _ = io.Copy(io.Discard, limited) // only so that the connection can be used again
		return nil
	}
	if limited.failure != nil {
		return limited.failure
	}
	if _, isText := errors.AsType[*jsontext.SyntacticError](err); isText || errors.Is(err, io.EOF) { // a standby may say so in plain text
		return fmt.Errorf("its reply is not JSON: %.80q", opening)
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("cannot unmarshal the value at %.200q of its reply: check that this is a ResourceManager", wrong.JSONPointer)
	}
	return err
}

// limitedReader fails once the reply is too long, or its decoder has buffered more than maxToken.
type limitedReader struct {
	body    io.Reader
	decoder *jsontext.Decoder
	read    int64
	failure error // as it was before the decoder wrapped it
}

func (r *limitedReader) Read(p []byte) (int, error) {
	n, err := r.body.Read(p)
	r.read += int64(n)
	switch {
	case r.read > maxReply:
		err = fmt.Errorf("its reply is above the limit of %d MiB", maxReply>>20)
	case r.read-int64(n)-r.decoder.InputOffset() > maxToken:
		err = fmt.Errorf("its reply has a string or a gap above the limit of %d MiB", maxToken>>20)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		r.failure = err
		return 0, err
	}
	return n, err
}

// list is an array, which JSON made from XML writes as its only element if it has just one.
type list[T any] []T

func (l *list[T]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '{' {
		return json.UnmarshalDecode(d, (*[]T)(l))
	}
	*l = make([]T, 1)
	return json.UnmarshalDecode(d, &(*l)[0])
}
