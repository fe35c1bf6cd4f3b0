package usercert

import (
	"crypto/tls"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

const otherUser = 54321

func pathInNewHome(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	return filepath.Join(home, ".place", "dispatch.pem")
}

func TestThoseThatStartAtOnceGetOnePrivateCertificate(t *testing.T) {
	path := pathInNewHome(t)
	var loading errgroup.Group
	loaded := make([]tls.Certificate, 32)
	for k := range loaded {
		loading.Go(func() (err error) {
			loaded[k], err = Load()
			return err
		})
	}
	require.NoError(t, loading.Wait())
	for _, own := range loaded {
		assert.Equal(t, loaded[0].Certificate, own.Certificate)
	}
	files, err := filepath.Glob(filepath.Join(filepath.Dir(path), "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{path}, files)
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
}

func TestAFileThatIsExposedOrDamagedIsRefused(t *testing.T) {
	spoilers := map[string]func(path string) error{
		"mode 0640":    func(path string) error { return os.Chmod(path, 0o640) },
		"mode 0602":    func(path string) error { return os.Chmod(path, 0o602) },
		"any PEM data": func(path string) error { return os.Truncate(path, 100) },
	}
	if os.Geteuid() == 0 {
		spoilers["belongs to another user"] = func(path string) error { return os.Chown(path, otherUser, otherUser) }
	}
	for cause, spoil := range spoilers {
		path := pathInNewHome(t)
		_, err := Load()
		require.NoError(t, err)
		require.NoError(t, spoil(path))
		_, err = Load()
		assert.ErrorContains(t, err, cause)
		assert.ErrorContains(t, err, path)

		require.NoError(t, os.Remove(path))
		_, err = Load()
		assert.NoError(t, err, "the error's remedy works")
	}
}

func TestAHomeThatIsNotTheUsersOwnIsPassedOver(t *testing.T) {
	foreign := "/"
	if os.Geteuid() == 0 {
		foreign = t.TempDir()
		require.NoError(t, os.Chown(foreign, otherUser, otherUser))
	}
	t.Setenv("HOME", "")
	ofAccount := ownHome()
	for _, home := range []string{foreign, filepath.Join(t.TempDir(), "missing")} {
		t.Setenv("HOME", home)
		assert.Equal(t, ofAccount, ownHome())
	}
}
