package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

var goBlock = regexp.MustCompile("(?s)(?:<!-- (\\S+) -->\n)?```go\n(.*?)```")

func TestAnotherModuleBuildsTheLibraryExample(t *testing.T) {
	program := read(t, "examples/quickstart/main.go")
	readme, _ := os.ReadFile("../../README.md")
	if block := goBlock.FindStringSubmatch(string(readme)); block != nil {
		program = block[2]
	}
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	// Starting from our own requirements keeps the build off the network.
	module := t.TempDir()
	for name, text := range map[string]string{"main.go": program, "go.mod": read(t, "go.mod"), "go.sum": read(t, "go.sum")} {
		if err := os.WriteFile(filepath.Join(module, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	goTool := func(args ...string) string {
		var problems strings.Builder
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir, command.Env, command.Stderr = module, append(os.Environ(), "GOWORK=off"), &problems
		out, err := command.Output()
		if err != nil {
			t.Fatalf("go %s: %v\n%s", args[0], err, &problems)
		}
		return string(out)
	}
	goTool("mod", "edit", "-module=example.com/embedder", "-require=example.com/tickmark@v0.0.0", "-replace=example.com/tickmark="+checkout)
	if out := goTool("run", "."); !strings.HasPrefix(out, "Take a coat.") {
		t.Errorf("the example printed %q", out)
	}
	heavy := regexp.MustCompile(`(?m)^.*(openai-go|go-openai|anthropic|google.golang.org|ollama|eino-ext|/provider|sqlite|pgx|^database/sql$|pdf|wazero).*$`)
	if found := heavy.FindAllString(goTool("list", "-deps", ".", "example.com/tickmark/middleware/...", "example.com/tickmark/runtime/adk"), -1); found != nil {
		t.Errorf("an embedder would link %q", found)
	}
}

func TestTheGuidesSnippetsComeFromCompiledCode(t *testing.T) {
	squeezed := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	for _, block := range goBlock.FindAllStringSubmatch(read(t, "docs/embedding.md"), -1) {
		if block[1] == "" || !strings.Contains(squeezed(read(t, block[1])), squeezed(block[2])) {
			t.Errorf("this snippet is not in %q:\n%s", block[1], block[2])
		}
	}
}
