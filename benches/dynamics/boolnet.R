# Reads lines of "METHOD<tab>SECONDS<tab>MODEL" and answers each with "CPU_SECONDS ATTRACTORS", or "-" on failure.
suppressMessages(library(BoolNet))

attempt <- function(method, model) {
  spent <- system.time(gcFirst = FALSE, {
    found <- getAttractors(loadNetwork(model), method = method, returnTable = FALSE)
  })
  paste(spent[["user.self"]] + spent[["sys.self"]], length(found$attractors))
}

# R compiles a function on its first calls, which should not count.
for (method in rep(c("exhaustive", "sat.exhaustive"), 3)) attempt(method, commandArgs(trailingOnly = TRUE)[1])

requests <- file("stdin", "r")
while (length(line <- readLines(requests, n = 1)) > 0) {
  request <- strsplit(line, "\t")[[1]]
  job <- parallel::mcparallel(silent = TRUE, {
    # BoolNet's C code ignores R's own time limits, so the kernel ends it.
    system2("prlimit", c("--pid", Sys.getpid(), paste0("--cpu=", request[2]), "--as=4000000000", "--core=0"))
    attempt(request[1], request[3])
  })
  answer <- suppressWarnings(parallel::mccollect(job))[[1]]
  cat(if (is.null(answer) || inherits(answer, "try-error")) "-" else answer, "\n", sep = "")
  flush(stdout())
}
