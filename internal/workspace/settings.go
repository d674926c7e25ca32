package workspace

import (
	"maps"
	"os"
	"slices"
	"strings"
)

// Setting returns a setting from the environment, else from the workspace's .env, else "".
func (w *Workspace) Setting(name string) string {
	if value := strings.TrimSpace(os.Getenv(name)); value != "" {
		return value
	}
	w.settingsMu.RLock()
	defer w.settingsMu.RUnlock()
	return strings.TrimSpace(w.settings[name])
}

// Offline reports that no outside service may be called.
func (w *Workspace) Offline() bool { return w.Sample || w.offlineBySetting() }

// offlineBySetting also rules out a hosted model that was asked for by name.
func (w *Workspace) offlineBySetting() bool { return !isOff(w.Setting("RESEARCH_OFFLINE")) }

func isOff(setting string) bool {
	return slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(setting))
}

// With returns the workspace as it would be with these settings saved, so that
// they can be tried first. It shares no open service with w.
func (w *Workspace) With(changes map[string]string) *Workspace {
	w.settingsMu.RLock()
	defer w.settingsMu.RUnlock()
	trial := &Workspace{Dir: w.Dir, Sample: w.Sample, SettingsFile: w.SettingsFile, databaseURL: w.databaseURL, settings: maps.Clone(w.settings), services: map[string]*service{}}
	maps.Copy(trial.settings, changes)
	return trial
}

func isOn(setting string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(setting))
}
