//go:build ignore

// A small Go program: sorting, maps, goroutines, recover and formatting.
package main

import (
	"fmt"
	"hash/crc32"
	"sort"
	"strconv"
)

func at(words []string, i int) (s string) {
	defer func() {
		if recover() != nil {
			s = "none"
		}
	}()
	return words[i]
}

func main() {
	source := make(chan string, 64)
	go func() {
		for i, x := 0, uint32(1); i < 100000; i++ {
			x = x*1664525 + 1013904223
			source <- strconv.FormatUint(uint64(x>>17), 36)
		}
		close(source)
	}()
	counts := map[string]int{}
	var words []string
	for w := range source {
		if counts[w]++; counts[w] == 1 {
			words = append(words, w)
		}
	}
	sort.SliceStable(words, func(i, j int) bool { return counts[words[i]] > counts[words[j]] })
	h := crc32.NewIEEE()
	for i := 0; i < len(words)+100; i++ {
		w := at(words, i)
		fmt.Fprintf(h, "%q %.3f\n", w, float64(counts[w])/7)
	}
	fmt.Printf("words %d %08x\n", len(words), h.Sum32())
}
