//go:build linux

package main

import (
	"fmt"
	"math"
	"strings"
)

// geometricMean combines rows. A measure that a row lacks does not count in it.
func geometricMean(name string, rows []comparison) comparison {
	mean := comparison{name: name}
	for side := range mean.sides {
		for i := range numMeasures {
			logs, n := 0.0, 0.0
			for _, row := range rows {
				if figure := row.sides[side][i]; figure > 0 {
					logs, n = logs+math.Log(figure), n+1
				}
			}
			if n > 0 {
				mean.sides[side][i] = math.Exp(logs / n)
			}
		}
	}
	return mean
}

// ratio returns our figure as a multiple of the peer's.
func (c comparison) ratio(i measure) float64 { return c.sides[0][i] / c.sides[1][i] }

func table(header string, rows []comparison, cell func(comparison, measure) string) string {
	text := header + "\n" + strings.Repeat("|---", int(numMeasures)+1) + "|\n"
	for _, row := range rows {
		text += "| " + row.name + " |"
		for i := range numMeasures {
			if row.sides[0][i] > 0 {
				text += " " + cell(row, i)
			}
			text += " |"
		}
		text += "\n"
	}
	return text
}

func figuresTable(rows []comparison) string {
	decimals := [numMeasures]int{wallSeconds: 3, cpuSeconds: 3, runSeconds: 2}
	return table("| ir-opt / peer | Wall, s | CPU, s | Peak, MB | Size | Program, s |", rows, func(c comparison, i measure) string {
		return fmt.Sprintf("%.*f / %.*f", decimals[i], c.sides[0][i], decimals[i], c.sides[1][i])
	})
}

func ratiosTable(rows []comparison) string {
	return table("| Job | Times as fast | By CPU time | Memory | Size | Program's time |", rows, func(c comparison, i measure) string {
		if i <= cpuSeconds {
			return fmt.Sprintf("%.1f", 1/c.ratio(i))
		}
		return fmt.Sprintf("%.2f", c.ratio(i))
	})
}

// speedChart draws a bar for the peer and for each row.
func speedChart(rows []comparison) string {
	const width, labelWidth, longestBar, rowHeight = 640, 110, 470, 26
	peer := comparison{name: "the peer", sides: [2]figures{{wallSeconds: 1}, {wallSeconds: 1}}}
	rows = append([]comparison{peer}, rows...)
	fastest := 0.0
	for _, row := range rows {
		fastest = max(fastest, 1/row.ratio(wallSeconds))
	}
	svg := fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="white"/>
<text x="%d" y="18">Times as fast as opt or wasm-opt, by wall time</text>
`, width, rowHeight*(len(rows)+1)+6, labelWidth)
	for i, row := range rows {
		speed, y, color := 1/row.ratio(wallSeconds), rowHeight*(i+1)+4, "#2b6cb0"
		if i == 0 {
			color = "#999"
		}
		bar := longestBar * speed / fastest
		svg += fmt.Sprintf(`<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%.0f" height="18" fill="%s"/><text x="%.0f" y="%d">%.1f</text>`+"\n",
			labelWidth-8, y+14, row.name, labelWidth, y, bar, color, labelWidth+bar+6, y+14, speed)
	}
	return svg + "</svg>\n"
}
