package service

import (
	"crypto/tls"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyLoopbackGoesWithoutAnAuthority(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	local, err := SameUser()
	require.NoError(t, err)
	open := Network{tls: &tls.Config{}}
	for _, address := range []string{"127.0.0.1:1", "127.9.9.9:0", "[::1]:1", "localhost:1"} {
		assert.NoError(t, local.Check(address))
	}
	for _, address := range []string{":1", "0.0.0.0:1", "[::]:1", "192.0.2.1:1", "w.example:1", "localhost.example:1", "127.0.0.1.example:1"} {
		assert.ErrorContains(t, local.Check(address), "needs mutual TLS")
		assert.NoError(t, open.Check(address))
	}
	for _, address := range []string{"", "w", "w:", "w:http", "w:65536", "http://w:1", "a b:1", "a,b:1", "unix:///s"} {
		assert.ErrorContains(t, open.Check(address), "is not an address")
	}
}
