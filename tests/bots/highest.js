// Plays the highest legal move.
require("readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const request = JSON.parse(line);
    console.log(request.protocol ? "ready" : Math.max(...request.legal));
  });
