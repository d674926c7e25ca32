package edgar

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

const viewer = "/ix?doc="

// A File is one document of a filing.
type File struct {
	Name string
	// Exhibit is its type ("EX-99.1"), or "" for the main document or the full text.
	Exhibit string
	// URL is the address to cite: for inline XBRL, the SEC's viewer.
	URL string
}

// Download returns a file's bytes. They are not cached, since the library keeps what they say.
func (c *Client) Download(ctx context.Context, file File) ([]byte, error) {
	return c.get(ctx, strings.Replace(file.URL, viewer, "", 1))
}

func (f Filing) file(name string) File {
	folder := fmt.Sprintf("/Archives/edgar/data/%d/%s", f.CIK, url.PathEscape(strings.ReplaceAll(f.Accession, "-", "")))
	return File{Name: path.Base(name), URL: wwwHost + folder + (&url.URL{Path: path.Clean("/" + name)}).EscapedPath()}
}

// FullText returns the one file that holds the whole filing, exhibits included.
func (f Filing) FullText() File { return f.file(f.Accession + ".txt") }

// Main returns the main document, or the full text of a filing that has none.
func (f Filing) Main() File {
	if f.Primary == "" {
		return f.FullText()
	}
	file := f.file(f.Primary)
	if f.InlineXBRL {
		file.URL = wwwHost + viewer + strings.TrimPrefix(file.URL, wwwHost)
	}
	return file
}

// substance lists, by form, the exhibit that holds what the form is read for:
// the press release, or the annual report with the statements.
var substance = map[string]string{"8-K": "EX-99", "6-K": "EX-99", "40-F": "EX-99", "10-K": "EX-13", "10-K405": "EX-13"}

// Exhibits returns those exhibits of a filing that belong with its main
// document. A filing that has no index gives [ErrNotFound].
func (c *Client) Exhibits(ctx context.Context, filing Filing) ([]File, error) {
	wanted := substance[strings.TrimSuffix(filing.Form, "/A")]
	if wanted == "" || filing.Primary == "" {
		return nil, nil
	}
	address := fmt.Sprintf("%s/Archives/edgar/data/%d/%s-index.html", wwwHost, filing.CIK, url.PathEscape(filing.Accession))
	rows, err := cached(ctx, c, address, "", forever, parseIndex)
	var exhibits []File
	for _, row := range rows {
		readable := slices.Contains([]string{".htm", ".html", ".txt", ".pdf"}, strings.ToLower(path.Ext(row.Name)))
		// A PDF is a courtesy copy wherever the same exhibit comes before it.
		repeated := slices.ContainsFunc(exhibits, func(f File) bool { return f.Exhibit == row.Exhibit }) && strings.EqualFold(path.Ext(row.Name), ".pdf")
		if strings.HasPrefix(row.Exhibit, wanted) && readable && !repeated {
			exhibit := filing.file(row.Name)
			exhibit.Exhibit = row.Exhibit
			exhibits = append(exhibits, exhibit)
		}
	}
	return exhibits, err
}

// parseIndex returns the name and type of each file on a filing's index page,
// whose columns are Seq, Description, Document, Type and Size.
func parseIndex(page []byte) ([]File, error) {
	root, err := html.Parse(bytes.NewReader(page))
	if err != nil {
		return nil, err
	}
	var files []File
	for row := range root.Descendants() {
		var cells []string
		for cell := range row.ChildNodes() {
			if cell.Type == html.ElementNode && cell.Data == "td" {
				cells = append(cells, firstText(cell))
			}
		}
		if len(cells) == 5 {
			files = append(files, File{Name: cells[2], Exhibit: strings.ToUpper(cells[3])})
		}
	}
	if len(files) == 0 {
		return nil, errors.New("it lists no files")
	}
	return files, nil
}

func firstText(node *html.Node) string {
	for child := range node.Descendants() {
		if text := strings.TrimSpace(child.Data); child.Type == html.TextNode && text != "" {
			return text
		}
	}
	return ""
}

// CompanyFacts returns a filer's XBRL facts as JSON. A filer with none gives [ErrNotFound].
func (c *Client) CompanyFacts(ctx context.Context, cik int64) (File, []byte, error) {
	name := fmt.Sprintf("CIK%010d.json", cik)
	file := File{Name: name, URL: dataHost + "/api/xbrl/companyfacts/" + name}
	data, err := cached(ctx, c, file.URL, "", factsAge, func(data []byte) ([]byte, error) {
		if !json.Valid(data) {
			return nil, errors.New("it is not JSON")
		}
		return data, nil
	})
	return file, data, err
}
