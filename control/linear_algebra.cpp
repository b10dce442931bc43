#include "control/linear_algebra.hpp"

#include <Eigen/QR>
#include <unsupported/Eigen/MatrixFunctions>

namespace control {
namespace {

using Rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

}  // namespace

std::vector<double> matrix_exponential(const std::vector<double>& square, size_t size) {
  const Rows matrix = Rows::Map(square.data(), size, size);
  const Rows result = matrix.exp();
  return {result.data(), result.data() + result.size()};
}

std::vector<double> least_squares(const std::vector<double>& matrix, const std::vector<double>& wanted) {
  const Eigen::MatrixXd columns = Rows::Map(matrix.data(), wanted.size(), matrix.size() / wanted.size());
  const Eigen::VectorXd right = Eigen::VectorXd::Map(wanted.data(), wanted.size());
  const Eigen::VectorXd weights = columns.colPivHouseholderQr().solve(right);
  return {weights.begin(), weights.end()};
}

}  // namespace control
