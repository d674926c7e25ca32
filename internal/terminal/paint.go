package terminal

// Paint styles text if it is true, and leaves it plain if not.
type Paint bool

func (p Paint) wrap(on, off, text string) string {
	if !p || text == "" {
		return text
	}
	return "\x1b[" + on + "m" + text + "\x1b[" + off + "m"
}

// Bold stresses text.
func (p Paint) Bold(text string) string { return p.wrap("1", "22", text) }

// Dim sets text back.
func (p Paint) Dim(text string) string { return p.wrap("2", "22", text) }

// Italic slants text.
func (p Paint) Italic(text string) string { return p.wrap("3", "23", text) }

// Red marks a failure.
func (p Paint) Red(text string) string { return p.wrap("31", "39", text) }

// Green marks a success.
func (p Paint) Green(text string) string { return p.wrap("32", "39", text) }

// Yellow marks what needs attention.
func (p Paint) Yellow(text string) string { return p.wrap("33", "39", text) }

// Cyan marks names and references.
func (p Paint) Cyan(text string) string { return p.wrap("36", "39", text) }
