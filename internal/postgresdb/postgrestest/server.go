// Package postgrestest runs a real PostgreSQL for a test or a benchmark, in a temporary folder and on a loopback port.
package postgrestest

import (
	"context"
	"errors"
	"testing"

	"example.com/tickmark/internal/sharedtest"
)

// A Server is a [Cluster] that stops with its test, and fails it on any error.
type Server struct {
	// Address is the host and port.
	Address string

	t       testing.TB
	cluster *Cluster
}

// Start starts a new server, or skips the test if PostgreSQL is not installed.
func Start(t testing.TB) *Server {
	t.Helper()
	// The machine stays up, so nothing needs to reach the disk.
	cluster, err := Launch("fsync=off")
	if errors.Is(err, ErrNotInstalled) {
		sharedtest.Missing(t, "PostgreSQL's initdb and pg_ctl")
	}
	s := &Server{t: t, cluster: cluster}
	s.must(err)
	s.Address = cluster.address
	t.Cleanup(func() { s.must(cluster.Close()) })
	return s
}

// Crash ends the server without warning its clients or writing a checkpoint.
func (s *Server) Crash() { s.must(s.cluster.stop()) }

// Restart starts the server after a [Server.Crash], and waits until it takes connections.
func (s *Server) Restart() { s.must(s.cluster.start()) }

// NewDatabase returns the URL of a new, empty database.
func (s *Server) NewDatabase() string {
	url, err := s.cluster.NewDatabase(context.Background())
	s.must(err)
	return url
}

// Exec runs SQL in a database.
func Exec(t testing.TB, url, statements string) {
	t.Helper()
	if err := execute(context.Background(), url, statements); err != nil {
		t.Fatal(err)
	}
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
