package paging

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestEverySpellingOfMissingItems(t *testing.T) {
	more := Page{More: true}
	next := Page{More: true, Cursor: "c2"}
	incomplete := Page{Incomplete: true}
	for members, want := range map[string]Page{
		`"pagination":{"has_more":true,"cursor":"c2","total_count":9}`: {More: true, Cursor: "c2", Total: 9},
		`"pagination":{"has_more":false,"cursor":"c2"}`:                {Cursor: "c2"},
		`"pagination":{"has_more":false},"has_more":true`:              more,
		`"pagination":{"cursor":"c1"}`:                                 {More: true, Cursor: "c1"},
		`"pagination":{"hasMore":"true"}`:                              more,
		`"pagination":{"page":1,"total_pages":3}`:                      more,
		`"pagination":{"page":3,"total_pages":3}`:                      {},
		`"pageInfo":{"hasNextPage":true,"endCursor":"c2"}`:             next,
		`"links":{"next":"https://sales.example/?page=2"}`:             more,
		`"has_more":true`:        more,
		`"next_cursor":"c2"`:     next,
		`"nextCursor":"c2"`:      next,
		`"next_page_token":"c2"`: next,
		`"nextCursor":"c1"`:      {More: true, Cursor: "c1"},
		`"cursor":"c1"`:          {},
		`"totalCount":"9"`:       {Total: 9},

		`"status":"partial"`:                                           incomplete,
		`"status":"PARTIAL_SUCCESS"`:                                   incomplete,
		`"incomplete":[{"scope":"products"}]`:                          incomplete,
		`"truncated":true`:                                             incomplete,
		`"adcp_error":{"code":"X"}`:                                    incomplete,
		`"errors":[{"code":"STALE"},{"code":"AUTH_REQUIRED"}]`:         incomplete,
		`"errors":[{"code":"UPSTREAM_TIMEOUT"}]`:                       incomplete,
		`"errors":[{"code":"RATE_LIMITED"}]`:                           incomplete,
		`"errors":[{"code":"X","recovery":"transient"}]`:               incomplete,
		`"errors":[{"code":"X","message":"3 products were withheld"}]`: incomplete,
		`"errors":["the ad server timed out"]`:                         incomplete,

		`"status":"completed","errors":[],"incomplete":[],"next_cursor":null,"next":"","partial":false`: {},
		`"errors":[{"code":"DEPRECATED_FIELD","message":"use brand"}]`:                                  {},
		`"errors":[{"code":"FORMAT_PROJECTION_FAILED","message":"projection failed"}]`:                  {},
	} {
		if got := Read("c1", nil, gjson.Parse("{"+members+"}")); got != want {
			t.Errorf("%s gives %+v, want %+v", members, got, want)
		}
	}
}
