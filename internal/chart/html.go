package chart

import (
	_ "embed" // for the template and the style sheets
	"fmt"
	"html/template"
	"image/color"
	"strings"
)

var (
	//go:embed chart.html
	templateText string
	//go:embed chart.css
	chartStyle string
	//go:embed page.css
	pageStyle string

	figure = template.Must(template.New("chart").Parse(templateText))
)

// CSS returns the style sheet that all reports share: that of the page, its interval bars and its charts.
// It follows the reader's choice of light or dark.
func CSS() template.CSS {
	style := pageStyle + chartStyle
	for i := range palette {
		style += fmt.Sprintf(".tint-%d { color: light-dark(%s, %s); }\n", i, hex(palette[i]), hex(darkPalette[i]))
	}
	return template.CSS(style)
}

// HTML returns the chart as a figure that fits any width. Its labels are HTML
// text around an inline SVG, so they keep their size and can be searched.
func (c Chart) HTML() (template.HTML, error) {
	var text strings.Builder
	err := figure.Execute(&text, c.layout())
	return template.HTML(text.String()), err
}

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
