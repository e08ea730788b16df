// Command floor is the least that any client can do: five bare POSTs for each address on
// standard input, whose replies are read and thrown away. Its argument is how many at once.
package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
)

var calls = []string{
	`{"jsonrpc":"2.0","id":1,"method":"initialize",` +
		`"params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"floor","version":"1"}}}`,
	`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
	`{"jsonrpc":"2.0","id":2,"method":"tools/list"}`,
	`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"get_adcp_capabilities","arguments":{}}}`,
	`{"jsonrpc":"2.0","id":4,"method":"tools/call",` +
		`"params":{"name":"get_products","arguments":{"buying_mode":"wholesale"}}}`,
}

func main() {
	workers, err := strconv.Atoi(os.Args[len(os.Args)-1])
	if err != nil {
		log.Fatal("usage: floor CONCURRENCY < addresses")
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: workers}}
	addresses := make(chan string)
	var pool sync.WaitGroup
	for range workers {
		pool.Go(func() {
			for address := range addresses {
				for _, call := range calls {
					if err := post(client, address, call); err != nil {
						log.Fatal(err)
					}
				}
			}
		})
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		addresses <- lines.Text()
	}
	close(addresses)
	pool.Wait()
}

func post(client *http.Client, address, call string) error {
	response, err := client.Post(address, "application/json", strings.NewReader(call))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= 300 {
		return fmt.Errorf("%s answered %s", address, response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
