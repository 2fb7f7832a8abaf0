# Reads an SBML file, fixes its last gene at 1, and writes that as SBML again.
# Prints the number of fixed points before and after.
library(BoolNet)

count_fixed_points <- function(network) {
  found <- getAttractors(network, returnTable = FALSE)$attractors
  sum(vapply(found, function(attractor) ncol(attractor$involvedStates) == 1, logical(1)))
}

files <- commandArgs(trailingOnly = TRUE)
network <- suppressWarnings(loadSBML(files[1]))
fixed <- fixGenes(network, length(network$genes), 1)
toSBML(fixed, files[2])
cat(count_fixed_points(network), count_fixed_points(fixed))
