// Package service runs the dispatcher's scheduler and worker as gRPC servers, and has their client.
package service

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/netip"
	"os"
	"regexp"
	"strconv"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"

	"place/internal/dispatch/usercert"
)

const (
	// heartbeat is the time between signs of life. A peer that sends none for silenceTimeout counts as dead. A killed process is
	// noticed at once; the timeout is for a frozen one or a lost machine.
	heartbeat      = time.Second
	silenceTimeout = 4 * time.Second

	// MaxJobBytes bounds a job as it is sent.
	MaxJobBytes = 4 << 20
	// maxMessageBytes bounds every other message. A result is the largest.
	maxMessageBytes = 256 << 10
	// window is the flow-control window, in bytes. It is fixed, because to estimate it gRPC would answer nearly every small
	// message with a ping.
	window = 1 << 20
)

// Network is how processes reach each other, which is always over mutual TLS. SameUser and MutualTLS make one.
type Network struct {
	tls          *tls.Config
	loopbackOnly bool
}

// MutualTLS shows a certificate to every peer, and asks each for one that the authority has signed.
func MutualTLS(certFile, keyFile, authorityFile string) (Network, error) {
	own, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return Network{}, fmt.Errorf("cannot load the certificate %s with the key %s: %w", certFile, keyFile, err)
	}
	text, err := os.ReadFile(authorityFile)
	if err != nil {
		return Network{}, fmt.Errorf("cannot load the authority: %w", err)
	}
	authority := x509.NewCertPool()
	if !authority.AppendCertsFromPEM(text) {
		return Network{}, fmt.Errorf("%s holds no certificate: name the authority's, in PEM", authorityFile)
	}
	return Network{tls: mutualConfig(own, authority)}, nil
}

// SameUser reaches only the processes of this user on this machine: they alone can read the user's certificate and its key.
func SameUser() (Network, error) {
	own, err := usercert.Load()
	if err != nil {
		return Network{}, err
	}
	trusted := x509.NewCertPool()
	trusted.AddCert(own.Leaf)
	config := mutualConfig(own, trusted)
	config.ServerName = usercert.Host // no certificate can list every loopback address
	return Network{tls: config, loopbackOnly: true}, nil
}

func mutualConfig(own tls.Certificate, trusted *x509.CertPool) *tls.Config {
	return &tls.Config{
		MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{own},
		RootCAs: trusted, ClientCAs: trusted, ClientAuth: tls.RequireAndVerifyClientCert,
	}
}

// Check refuses an address that is malformed, or that is beyond the network.
func (n Network) Check(address string) error {
	host, port, err := net.SplitHostPort(address)
	if _, notPort := strconv.ParseUint(port, 10, 16); err != nil || notPort != nil || !hostName.MatchString(host) {
		return fmt.Errorf("%.80q is not an address: write a host and a port, such as 127.0.0.1:8092", address)
	}
	if ip, _ := netip.ParseAddr(host); n.loopbackOnly && host != "localhost" && !ip.IsLoopback() {
		return fmt.Errorf("%s is not a loopback address, so it needs mutual TLS under an authority: give --cert, --key and --ca", address)
	}
	return nil
}

var hostName = regexp.MustCompile(`^[\w.:-]*$`)

// Listen opens an address that passes Check.
func (n Network) Listen(address string) (net.Listener, error) {
	if err := n.Check(address); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --listen", err)
	}
	return listener, nil
}

func (n Network) server(maxBytes int) *grpc.Server {
	return grpc.NewServer(grpc.Creds(credentials.NewTLS(n.tls)), grpc.MaxRecvMsgSize(maxBytes), grpc.ConnectionTimeout(silenceTimeout),
		grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(window),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: heartbeat, Timeout: silenceTimeout - heartbeat}))
}

// dial connects when the connection is first used.
func (n Network) dial(address string) (*grpc.ClientConn, error) {
	if err := n.Check(address); err != nil {
		return nil, err
	}
	again := backoff.DefaultConfig
	again.BaseDelay, again.MaxDelay = firstPause, heartbeat
	return grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(credentials.NewTLS(n.tls)), grpc.WithNoProxy(),
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: again, MinConnectTimeout: silenceTimeout}),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessageBytes)))
}

// serve stops gracefully once the context ends, and at once after the grace.
func serve(ctx context.Context, server *grpc.Server, listener net.Listener, grace time.Duration) error {
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		server.Stop()
		return err
	case <-ctx.Done():
		defer time.AfterFunc(grace, server.Stop).Stop()
		server.GracefulStop()
		return nil
	}
}
