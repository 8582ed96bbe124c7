library(testthat)
library(pugmark)

test_check("pugmark")
