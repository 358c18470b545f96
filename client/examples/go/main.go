// Command check-commit asks a server about a table's commit files, in order from the first.
// It exits with 0 when all are allowed, 1 when one is denied, 2 on bad usage, and 3 when it
// could not ask.
package main

//go:generate ./generate.sh

import (
	"context"
	"fmt"
	"os"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	pb "check-commit/gen/deltapolicy/v1"
)

const (
	allowed = iota
	denied
	badUsage
	couldNotAsk
)

const deadline = 5 * time.Second

// refusalOf gives the server's reasons, when the status is its final answer and not an outage.
func refusalOf(err error) *pb.Refusal {
	for _, detail := range status.Convert(err).Details() {
		if refusal, ok := detail.(*pb.Refusal); ok {
			return refusal
		}
	}
	return nil
}

func deny(findings []*pb.Finding) int {
	fmt.Println("denied")
	for _, finding := range findings {
		fmt.Printf("%s: %s\n", finding.GetCode(), finding.GetMessage())
	}
	return denied
}

func check(client pb.PolicyServiceClient, commits [][]byte) int {
	var current *pb.Table
	for _, commit := range commits {
		ctx, cancel := context.WithTimeout(context.Background(), deadline)
		response, err := client.ValidateCommit(ctx, &pb.ValidateCommitRequest{
			TableName: "demo.orders",
			Current:   current,
			Commit:    &pb.ValidateCommitRequest_CommitBytes{CommitBytes: commit},
		})
		cancel()
		if err != nil {
			if refusal := refusalOf(err); refusal != nil {
				return deny(refusal.GetFindings())
			}
			fmt.Fprintln(os.Stderr, "could not ask:", err)
			return couldNotAsk
		}
		// A test for VERDICT_DENIED would let an unset or future verdict through.
		if response.GetVerdict() != pb.Verdict_VERDICT_ALLOWED {
			return deny(response.GetFindings())
		}
		current = response.GetTable()
	}
	fmt.Println("allowed")
	return allowed
}

func run(arguments []string) int {
	if len(arguments) < 2 {
		fmt.Fprintln(os.Stderr, "usage: check-commit HOST:PORT COMMIT_FILE...")
		return badUsage
	}
	var commits [][]byte
	for _, name := range arguments[1:] {
		commit, err := os.ReadFile(name)
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			return badUsage
		}
		commits = append(commits, commit)
	}
	connection, err := grpc.NewClient(arguments[0], grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return badUsage
	}
	defer connection.Close()
	return check(pb.NewPolicyServiceClient(connection), commits)
}

func main() {
	os.Exit(run(os.Args[1:]))
}
