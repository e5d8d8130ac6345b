// Command picture draws the output of `tmux capture-pane -p -e -N` as SVG, for docs/screen.sh.
package main

import (
	"flag"
	"fmt"
	"html"
	"image/color"
	"io"
	"log"
	"os"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

const cellWidth, cellHeight, baseline, margin = 9, 19, 14, 16

// ink and paper are the terminal's own colours.
var ink, paper = "#d8d8d8", "#1a1b20"

func main() {
	light := flag.Bool("light", false, "draw a terminal with a light background")
	if flag.Parse(); *light {
		ink, paper = "#24292f", "#ffffff"
	}
	capture, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	text := uv.NewStyledString(strings.TrimSuffix(string(capture), "\n"))
	size := text.Bounds()
	screen := uv.NewScreenBuffer(size.Dx(), size.Dy())
	text.Draw(screen, size)

	fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-size="15" `+
		`font-family="Menlo, DejaVu Sans Mono, Consolas, monospace" xml:space="preserve">`+"\n",
		size.Dx()*cellWidth+2*margin, size.Dy()*cellHeight+2*margin)
	fmt.Printf(`<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", paper)
	for y, cells := range screen.Lines {
		// tmux leaves out the cells that were only erased, so the cursor's bar would end with its text.
		for x := 1; x < len(cells) && cells[0].Style.Bg != nil; x++ {
			cells[x].Style.Bg = cells[0].Style.Bg
		}
		for x := 0; x < len(cells); {
			end := x + 1
			for end < len(cells) && cells[end].Style.Equal(&cells[x].Style) {
				end++
			}
			drawRun(cells[x:end], margin+x*cellWidth, margin+y*cellHeight)
			x = end
		}
	}
	fmt.Println("</svg>")
}

// drawRun draws cells of one style, stretched to the grid so that any font lines up.
func drawRun(cells []uv.Cell, x, y int) {
	style, width := cells[0].Style, len(cells)*cellWidth
	if style.Bg != nil {
		fmt.Printf(`<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`+"\n", x, y, width, cellHeight, hex(style.Bg))
	}
	var text strings.Builder
	for _, cell := range cells {
		text.WriteString(cell.Content)
	}
	if strings.TrimSpace(text.String()) == "" {
		return
	}
	weight := ""
	if style.Attrs&uv.AttrBold != 0 {
		weight = ` font-weight="bold"`
	}
	fmt.Printf(`<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`+"\n",
		x, y+baseline, width, hex(style.Fg), weight, html.EscapeString(strings.ReplaceAll(text.String(), " ", "\u00a0")))
}

func hex(c color.Color) string {
	if c == nil {
		return ink
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
