// Package acceptance tests the whole path, from a seller on loopback to its
// scorecard: the rubric, interoperability, credentials and limits. It has only tests.
package acceptance
