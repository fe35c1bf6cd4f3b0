package main

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// certify adds NAME.pem and NAME.key. With no signer, it makes an authority.
func certify(t *testing.T, f folder, name string, signer *tls.Certificate) *tls.Certificate {
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	own := &tls.Certificate{PrivateKey: private, Leaf: &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: signer == nil, BasicConstraintsValid: true,
	}}
	own.Leaf.Subject.CommonName = name
	if signer == nil {
		signer = own
	}
	cert, err := x509.CreateCertificate(rand.Reader, own.Leaf, signer.Leaf, public, signer.PrivateKey)
	require.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	f[name+".pem"] = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}))
	f[name+".key"] = string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	return own
}

func TestAClientWithoutACertificateIsRefused(t *testing.T) {
	newHome(t)
	f := folder{"gate": "", "events": ""}
	certify(t, f, "member", certify(t, f, "ca", nil))
	certify(t, f, "stranger", certify(t, f, "other", nil))
	dir := f.write(t)
	const member, stranger = " --cert member.pem --key member.key --ca ca.pem", " --cert stranger.pem --key stranger.key --ca ca.pem"
	worker := startServer(t, dir, "worker --slots 1"+member+" -- gated w")
	scheduler := startServer(t, dir, "scheduler --workers "+worker.address+member)

	for _, flags := range []string{"", stranger, member + " --ca other.pem"} {
		got := runIn(t, dir, "dispatch submit a --wait 0s --schedulers "+scheduler.address+flags)
		assert.Equal(t, 1, got.code)
		assert.Regexp(t, "certificate|--cert", got.stderr)
	}
	outsider := startServer(t, dir, "scheduler --workers "+worker.address)
	assert.Contains(t, runIn(t, dir, "dispatch submit a --wait 0s --schedulers "+outsider.address).stderr, "no worker")

	// This client speaks TLS and trusts the server, but shows nothing.
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM([]byte(f["ca.pem"]))
	for _, s := range []server{worker, scheduler} {
		conn, err := tls.Dial("tcp", s.address, &tls.Config{RootCAs: trusted, NextProtos: []string{"h2"}})
		require.NoError(t, err)
		_, err = conn.Read(make([]byte, 1))
		assert.ErrorContains(t, err, "certificate required")
		_ = conn.Close()
	}
	assert.Empty(t, events(t, dir))
	assert.Equal(t, 1, submitting(t, dir, "a --schedulers "+scheduler.address+member)().Done)
}

func TestTheManualsRecipeMakesP256CertificatesThatLetOthersIn(t *testing.T) {
	if version, _ := exec.Command("openssl", "version").Output(); !regexp.MustCompile(`^OpenSSL [3-9]`).Match(version) {
		t.Skip("the recipe needs OpenSSL 3")
	}
	recipe := regexp.MustCompile("```sh\n([^`]*openssl req[^`]*)```").FindStringSubmatch(textOf(t, "../../docs", "dispatch.md"))
	require.NotNil(t, recipe)
	dir := folder{"gate": ""}.write(t)
	code, printed := shell(t, dir, "set -e\n"+strings.ReplaceAll(recipe[1], "w1.example", "localhost"))
	require.Zero(t, code, printed)
	for _, name := range []string{"ca", "w1"} {
		pair, err := tls.LoadX509KeyPair(filepath.Join(dir, name+".pem"), filepath.Join(dir, name+".key"))
		require.NoError(t, err)
		require.IsType(t, &ecdsa.PublicKey{}, pair.Leaf.PublicKey)
		assert.Equal(t, elliptic.P256(), pair.Leaf.PublicKey.(*ecdsa.PublicKey).Curve)
	}

	const files = " --cert w1.pem --key w1.key --ca ca.pem"
	byName := func(s server) string { return strings.Replace(s.address, "127.0.0.1", "localhost", 1) }
	newHome(t)
	worker := startServer(t, dir, "worker --slots 1"+files+" -- gated w")
	scheduler := startServer(t, dir, "scheduler --workers "+byName(worker)+files)
	newHome(t)
	assert.Equal(t, 1, submitting(t, dir, "a --schedulers "+byName(scheduler)+files)().Done)
}
