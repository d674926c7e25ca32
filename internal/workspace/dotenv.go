package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/joho/godotenv"
)

// settingsError leaves out the parser's own message, which quotes the file and so its keys.
func settingsError(file string, err error) error {
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return fmt.Errorf("read settings: %w", err)
	}
	return fmt.Errorf("read settings: %s must be UTF-8 text with one NAME=value a line and every quote closed", file)
}

// SaveSettings stores settings in the workspace's .env, which only its owner
// can then read. An empty value removes a setting. The file's other lines
// stay as they are; if they could not, nothing is written.
func (w *Workspace) SaveSettings(changes map[string]string) error {
	lock := flock.New(w.SettingsFile + ".lock")
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("save settings: %w", err)
	}
	defer func() { _ = lock.Unlock() }()

	text, want, err := readSettings(w.SettingsFile)
	if err != nil {
		return err
	}
	lines := slices.Collect(strings.Lines(string(text)))
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		lines = withSetting(lines, name, changes[name])
		if want[name] = changes[name]; changes[name] == "" {
			delete(want, name)
		}
	}
	updated := []byte(strings.Join(lines, ""))
	saved, err := godotenv.UnmarshalBytes(updated)
	// Values that the file derives from others, as in A=${B}, may follow the change.
	for name, value := range saved {
		if _, changed := changes[name]; !changed && want[name] != "" && bytes.ContainsRune(text, '$') {
			want[name] = value
		}
	}
	if err != nil || !maps.Equal(saved, want) {
		return fmt.Errorf("save settings: %s cannot be changed safely; edit it by hand", w.SettingsFile)
	}
	if err := replaceFile(w.SettingsFile, updated); err != nil {
		return fmt.Errorf("save settings: %w", err)
	}
	w.settingsMu.Lock()
	defer w.settingsMu.Unlock()
	w.settings = saved
	return nil
}

func readSettings(file string) ([]byte, map[string]string, error) {
	text, err := readText(file)
	if err != nil {
		return nil, nil, settingsError(file, err)
	}
	// The parser would take all that follows a comment and a lone carriage return for comment.
	text = []byte(strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(string(text)))
	settings, err := godotenv.UnmarshalBytes(text)
	if err != nil {
		return nil, nil, settingsError(file, err)
	}
	return text, settings, nil
}

// withSetting puts a setting where it first stood, or at the end.
func withSetting(lines []string, name, value string) []string {
	sets := func(line string) bool {
		end := strings.IndexAny(line, "=:")
		return end > 0 && strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line[:end]), "export ")) == name
	}
	newline := "\n"
	if len(lines) > 0 && strings.HasSuffix(lines[0], "\r\n") {
		newline = "\r\n"
	}
	if last := len(lines) - 1; last >= 0 && !strings.HasSuffix(lines[last], "\n") {
		lines[last] += newline
	}
	at, export := slices.IndexFunc(lines, sets), ""
	if at < 0 {
		at = len(lines)
	} else if strings.HasPrefix(strings.TrimSpace(lines[at]), "export ") {
		export = "export "
	}
	lines = slices.DeleteFunc(lines, sets)
	if value == "" {
		return lines
	}
	return slices.Insert(lines, at, export+name+"="+quoteSetting(value)+newline)
}

// quoteSetting prefers single quotes, within which nothing is special.
func quoteSetting(value string) string {
	if !strings.ContainsAny(value, "'\r\n") {
		return "'" + value + "'"
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "\n", `\n`, "\r", `\r`).Replace(value) + `"`
}

// replaceFile swaps in a file that only its owner can read, whole or not at all.
func replaceFile(file string, data []byte) error {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	temporary, err := os.CreateTemp(filepath.Dir(file), ".env-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temporary.Name()) }()
	_, err = temporary.Write(data)
	if err := errors.Join(err, temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), file)
}
