package service

import (
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"strings"
	"time"

	"google.golang.org/grpc/status"

	"place/internal/dispatch"
	"place/internal/dispatch/api"
)

// keepLink connects to a worker again and again. It calls tried once it knows whether the worker is up.
func (s *Scheduler) keepLink(ctx context.Context, w dispatch.WorkerID, tried func()) {
	const remind = time.Minute
	var logged time.Time
	log := s.Log.With("worker", s.Workers[w])
	for pause := time.Duration(0); sleep(ctx, pause); pause = longer(pause, heartbeat) {
		err := s.attach(ctx, w, func(p dispatch.Profile) {
			log.Info("up", "name", p.Name, "slots", p.Slots)
			pause, logged = 0, time.Time{}
			tried()
		})
		if ctx.Err() == nil && time.Since(logged) > remind {
			log.Warn("down", "cause", explain(err))
			logged = time.Now()
		}
		tried()
	}
}

// attach returns when the stream breaks, having placed the worker's tasks again.
func (s *Scheduler) attach(ctx context.Context, w dispatch.WorkerID, up func(dispatch.Profile)) error {
	conn, err := s.Network.dial(s.Workers[w])
	if err != nil {
		return err
	}
	defer conn.Close() //nolint:errcheck // it fails only if it is closed already
	ctx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	watch := newWatchdog(hangUp)
	defer watch.Stop()
	stream, err := api.NewWorkerClient(conn).Attach(ctx)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	link := newMailbox[dispatch.Message](hangUp)
	go link.pump(ctx, func(m dispatch.Message) error { return stream.Send(packMessage(m)) }, nil) //nolint:errcheck // Recv fails too, and says why

	for first := true; ; first = false {
		news, err := receive(watch, stream.Recv)
		if err == nil {
			err = s.handle(w, link, news)
		}
		if err != nil {
			s.locked(func() {
				if s.links[w] != nil {
					s.links[w] = nil
					s.core.Down(w)
				}
			})
			return cmp.Or(context.Cause(ctx), err)
		}
		if first {
			up(unpackProfile(news.GetProfile()))
		}
	}
}

// handle passes on a profile or message from a worker. It checks that before it takes the lock, which all links share.
func (s *Scheduler) handle(w dispatch.WorkerID, link *mailbox[dispatch.Message], news *api.FromWorker) error {
	if p := unpackProfile(news.GetProfile()); p.Name != "" && p.Slots >= 0 && p.Slots <= dispatch.MaxSlots {
		s.locked(func() {
			s.links[w] = link
			s.core.Up(w, p)
		})
		return nil
	}
	m, err := unpackMessage(news.GetMessage())
	if err != nil || s.links[w] == nil { // only this goroutine sets its link
		return errMalformed
	}
	s.locked(func() { s.core.Receive(w, m) })
	return nil
}

// explain leaves out gRPC's wrapping.
func explain(err error) string {
	text := status.Convert(err).Message()
	if errors.Is(err, io.EOF) || strings.Contains(text, "graceful_stop") {
		return "it has stopped"
	}
	if match := connectionError.FindStringSubmatch(text); match != nil {
		text = match[1]
	}
	const remedy = "run both sides as one user with one HOME, or give both --cert, --key and --ca, from one authority"
	switch {
	case untrusted.MatchString(text):
		return "it has neither this user's certificate nor one from the authority in --ca: " + remedy
	case cutOff.MatchString(text):
		return text + " (if that lasts, " + remedy + ")"
	}
	return text
}

var (
	connectionError = regexp.MustCompile(`^connection error: desc = "(?:transport: )?(?:Error while dialing: )?(.*)"$`)
	untrusted       = regexp.MustCompile(`x509: certificate signed by unknown authority|does not look like a TLS handshake`)
	// cutOff is all that a client may see of a server that does not trust it.
	cutOff = regexp.MustCompile(`handshake failed|server preface|broken pipe|reset by peer`)
)
