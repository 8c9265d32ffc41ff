// Embedder is a program outside the project that imports it.
package main

import (
	"context"
	"log"
	"os"

	"github.com/ir-opt/iropt"
)

func main() {
	m, err := iropt.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	if err := iropt.Optimize(context.Background(), m, "default<O2>"); err != nil {
		log.Fatal(err)
	}
	if err := iropt.Write(os.Stdout, m, iropt.WriteOptions{}); err != nil {
		log.Fatal(err)
	}
}
