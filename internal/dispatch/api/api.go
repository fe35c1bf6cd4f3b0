// Package api is the dispatcher's gRPC interface, generated from dispatch.proto.
package api

//go:generate go run github.com/bufbuild/buf/cmd/buf@v1.75.0 generate
