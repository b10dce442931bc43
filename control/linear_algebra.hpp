#pragma once

#include <cstddef>
#include <vector>

// A matrix is its rows, one after another.
namespace control {

std::vector<double> matrix_exponential(const std::vector<double>& square, size_t size);

/// The weights of the matrix's columns whose sum comes closest to `wanted`, which has a value for each row.
std::vector<double> least_squares(const std::vector<double>& matrix, const std::vector<double>& wanted);

}  // namespace control
