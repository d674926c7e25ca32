package main

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"strconv"

	"github.com/urfave/cli/v2"

	"example.com/tickmark/internal/analyst"
	"example.com/tickmark/internal/english"
	"example.com/tickmark/internal/server"
	"example.com/tickmark/internal/server/queue"
	"example.com/tickmark/internal/server/runs"
	"example.com/tickmark/internal/server/team"
	"example.com/tickmark/internal/terminal"
	"example.com/tickmark/internal/workspace"
	"example.com/tickmark/runtime"
)

func init() {
	register(&cli.Command{
		Name: "serve", Usage: "open the workspace in a browser, and serve its HTTP API",
		Description: "The models are those of new threads. The gates and limits hold for every run.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "listen", Usage: "listen at `ADDR`; a port alone is on this machine only", Value: "127.0.0.1:8425"},
			&cli.StringSliceFlag{Name: "allow-host", Usage: "also answer to the host `NAME`"},
			&cli.StringFlag{Name: "tls-cert", Usage: "speak HTTPS with the certificate in `FILE`"},
			&cli.StringFlag{Name: "tls-key", Usage: "the `FILE` with that certificate's key"},
			&cli.IntFlag{Name: "max-runs", Usage: "refuse a question while `N` runs are going", Value: 256},
			&cli.BoolFlag{Name: "self-approve", Usage: "let team members approve their own runs"},
		}, runFlags()...),
		Action: withTeam(serve),
	})
}

func serve(c *cli.Context, w *workspace.Workspace, people *team.Team) error {
	config, err := serverConfig(c, w)
	if err != nil {
		return err
	}
	listener, name, err := listen(c.String("listen"))
	if err != nil {
		return err
	}
	defer listener.Close()
	token, generated, err := server.HostToken(w, listener.Addr())
	if err != nil {
		return err
	}
	runner, err := runnerFor(c, w, config.Log)
	if err != nil {
		return err
	}
	config.Team, config.Runner, config.Token, config.Name = people, runner, token, name
	web := server.New(config)
	if local, ok := runner.(*runs.Local); ok {
		defer local.Close()
	}
	resumed, err := web.Recover(c.Context)
	if resumed > 0 {
		fmt.Fprintf(os.Stderr, "Resumed %s.\n", english.Count(resumed, "run"))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, terminal.Text(err.Error()))
	}
	if err := announce(c, config, listener.Addr(), generated); err != nil {
		return err
	}
	defer w.KeepIndexed(c.Context, config.Log)()
	return web.Serve(c.Context, listener)
}

// runnerFor returns what does the server's runs.
func runnerFor(c *cli.Context, w *workspace.Workspace, log *slog.Logger) (runs.Runner, error) {
	if c.Int("max-runs") < 1 {
		return nil, usageError("--max-runs must be a number greater than 0")
	}
	if !w.Shared() {
		return runs.NewLocal(w, c.Int("max-runs"), log), nil
	}
	jobs, err := queue.Open(c.Context, w, log)
	if err != nil {
		return nil, err
	}
	jobs.Limit = c.Int("max-runs")
	fmt.Fprintln(os.Stderr, "Runs wait in the database until a worker takes them: start `research worker` with the same --db and --sample.")
	return jobs, nil
}

func serverConfig(c *cli.Context, w *workspace.Workspace) (config server.Config, err error) {
	config = server.Config{Workspace: w, Operator: reviewer(), SelfApproval: c.Bool("self-approve"), Log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	if c.Args().Present() || c.IsSet("tls-cert") != c.IsSet("tls-key") {
		return config, usageError("serve takes no arguments, and --tls-cert goes with --tls-key; see research serve --help")
	}
	for _, host := range c.StringSlice("allow-host") {
		if address, err := url.Parse(host); err == nil && address.Host != "" {
			host = address.Host
		}
		config.Hosts = append(config.Hosts, (&url.URL{Host: host}).Hostname())
	}
	if c.IsSet("tls-cert") {
		certificate, err := tls.LoadX509KeyPair(c.String("tls-cert"), c.String("tls-key"))
		if err != nil {
			return config, fmt.Errorf("read the certificate: %w", err)
		}
		config.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	if config.Options, err = runOptions(c); err != nil {
		return config, err
	}
	// A wrong model or gate shows now, not at the first question.
	_, err = analyst.ForQuestion(c.Context, w, runtime.NewID(), config.Options)
	return config, optionsAsUsage(err)
}

// listen returns the listener and its host's name. Other machines are let in only by an address that says so.
func listen(address string) (net.Listener, string, error) {
	if _, err := strconv.Atoi(address); err == nil {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, "", usageError("--listen wants an address such as 127.0.0.1:8425, not %q", address)
	}
	host = cmp.Or(host, "127.0.0.1")
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, "", fmt.Errorf("%w; choose another address with --listen", err)
	}
	return listener, host, nil
}

// announce prints the link. A token that the user chose stays out of it, and so out of logs.
func announce(c *cli.Context, config server.Config, address net.Addr, generated bool) error {
	link := url.URL{Scheme: "http", Host: address.String(), Path: "/"}
	if config.TLS != nil {
		link.Scheme = "https"
	}
	if _, port, _ := net.SplitHostPort(link.Host); !server.Loopback(address) {
		name := config.Name
		if len(config.Hosts) > 0 {
			name = config.Hosts[0]
		}
		if net.ParseIP(name).IsUnspecified() {
			name = "localhost"
		}
		if link.Host = net.JoinHostPort(name, port); config.TLS == nil {
			fmt.Fprintln(os.Stderr, "Other machines can connect, and tokens would cross the network unencrypted: use --tls-cert, or a proxy that speaks HTTPS.")
		}
	}
	hint := "Open this link and sign in with RESEARCH_TOKEN."
	if generated {
		link.Fragment, hint = "token="+config.Token, "Open this link; it holds your token."
	}
	if c.Bool("json") {
		return json.NewEncoder(c.App.Writer).Encode(map[string]string{"url": link.String()})
	}
	fmt.Fprintln(os.Stderr, terminal.Line(fmt.Sprintf("Serving with the model %s. %s Ctrl-C stops the server.", config.Workspace.ModelSpec(config.Options.Model), hint)))
	_, err := fmt.Fprintln(c.App.Writer, link.String())
	return err
}
