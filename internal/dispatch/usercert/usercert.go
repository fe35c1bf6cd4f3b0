// Package usercert keeps the self-signed certificate by which one user's processes know each other.
//
// A loopback TCP connection has no peer credentials that Linux and macOS both give out, and a token
// would be handed to whoever took the port first. A key proves the user to both ends, and is never sent.
package usercert

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// Host is the name that the certificate is for.
const Host = "localhost"

const otherwise = "set HOME to a folder that this user owns and may write in, or give --cert, --key and --ca"

// Load makes the certificate if the user has none yet.
func Load() (tls.Certificate, error) {
	home := ownHome()
	if home == "" {
		return tls.Certificate{}, fmt.Errorf("user %d has no home to keep a certificate in: %s", os.Geteuid(), otherwise)
	}
	path := filepath.Join(home, ".place", "dispatch.pem")
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := create(path); err != nil {
			return tls.Certificate{}, fmt.Errorf("cannot make this user's certificate: %w: %s", err, otherwise)
		}
	}
	own, err := read(path)
	if err != nil {
		return own, fmt.Errorf("cannot use the certificate %s: %w: delete it to have a new one made, and restart the workers and schedulers", path, err)
	}
	return own, nil
}

// ownHome does not go by HOME alone, which sudo may leave as another user's, and a service may lack.
func ownHome() string {
	homes := []string{os.Getenv("HOME")}
	if account, err := user.Current(); err == nil {
		homes = append(homes, account.HomeDir)
	}
	for _, home := range homes {
		if info, err := os.Stat(home); err == nil && info.IsDir() && isOwn(info) {
			return home
		}
	}
	return ""
}

func isOwn(info fs.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() }

// read checks the file that it has open, so that no other can be put in its place after the check.
func read(path string) (none tls.Certificate, err error) {
	file, err := os.Open(path)
	if err != nil {
		return none, err
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return none, err
	case !isOwn(info):
		return none, errors.New("it belongs to another user")
	case info.Mode().Perm()&0o077 != 0:
		return none, fmt.Errorf("its mode %#o lets other users at its key", info.Mode().Perm())
	}
	text, err := io.ReadAll(file)
	if err != nil {
		return none, err
	}
	return tls.X509KeyPair(text, text)
}

// create links a whole file into place. Unlike a rename, that leaves the first one standing when several processes start at once.
func create(path string) error {
	text, err := generate()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), "temp-")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name()) //nolint:errcheck // only its user could read one that is left
	_, err = temp.Write(text)
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if err := os.Link(temp.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// generate returns a certificate and its key, in PEM.
func generate() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:  pkix.Name{CommonName: "place dispatch"},
		DNSNames: []string{Host}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
		// Nobody renews it, so it must not expire under a running service. RFC 5280 sets this end aside for that.
		NotBefore: time.Unix(0, 0), NotAfter: time.Date(9999, time.December, 31, 23, 59, 59, 0, time.UTC),
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, err
	}
	return slices.Concat(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})), nil
}
