package postgrestest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
)

// Password is that of the server's only user.
const Password = "not-to-be-printed"

// ErrNotInstalled reports that there is no PostgreSQL to run.
var ErrNotInstalled = errors.New("PostgreSQL's initdb and pg_ctl are not installed")

// A Cluster is a running server and its folder.
type Cluster struct {
	address, bin, folder string
	settings             []string
	databases            atomic.Int64
}

// Launch starts a new server with PostgreSQL's defaults, but for settings written as name=value.
func Launch(settings ...string) (*Cluster, error) {
	// Debian keeps the programs off the PATH.
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	if len(found) == 0 {
		return nil, ErrNotInstalled
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	c := &Cluster{address: listener.Addr().String(), bin: filepath.Dir(found[0]), settings: settings}
	if err := listener.Close(); err != nil {
		return nil, err
	}
	// The server's user may not be able to enter a folder of the caller's.
	if c.folder, err = os.MkdirTemp("", "postgres"); err != nil {
		return nil, err
	}
	if err := c.create(); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Cluster) create() error {
	if err := os.WriteFile(filepath.Join(c.folder, "password"), []byte(Password), 0o644); err != nil {
		return err
	}
	if err := c.run("initdb", "-D", "data", "-U", "tickmark", "-A", "password", "--pwfile", "password", "-E", "UTF8", "--no-locale", "--no-sync"); err != nil {
		return err
	}
	return c.start()
}

func (c *Cluster) start() error {
	_, port, _ := net.SplitHostPort(c.address)
	options := append([]string{"-h 127.0.0.1 -p " + port, "unix_socket_directories="}, c.settings...)
	return c.run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", strings.Join(options, " -c "))
}

func (c *Cluster) stop() error { return c.run("pg_ctl", "stop", "-D", "data", "-m", "immediate") }

// Close stops the server and deletes its data.
func (c *Cluster) Close() error {
	_ = c.stop() // it may have been stopped already
	return os.RemoveAll(c.folder)
}

// NewDatabase returns the URL of a new, empty database.
func (c *Cluster) NewDatabase(ctx context.Context) (string, error) {
	url := func(name string) string {
		return fmt.Sprintf("postgres://tickmark:%s@%s/%s?sslmode=disable", Password, c.address, name)
	}
	name := fmt.Sprint("test", c.databases.Add(1))
	return url(name), execute(ctx, url("postgres"), "CREATE DATABASE "+name)
}

func execute(ctx context.Context, url, statements string) error {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statements)
	return err
}

func (c *Cluster) run(program string, args ...string) error {
	command := exec.Command(filepath.Join(c.bin, program), args...)
	command.Dir = c.folder
	if err := dropRoot(command); err != nil {
		return err
	}
	if output, err := command.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(c.folder, "log"))
		return fmt.Errorf("%s: %w\n%s%s", program, err, output, log)
	}
	return nil
}
