// Solves the benchmark's Poisson problem with MFEM on one core: mfem MESH ORDER.
// Prints the seconds of reading, solving and the error's integral, then the unknowns, iterations and error.
#include <chrono>
#include <cstdio>

#include "mfem.hpp"

using namespace mfem;

static double exact(const Vector &p) { return sin(3 * p(0) + 2 * p(1) + (p.Size() > 2 ? p(2) : 0)); }
static double source(const Vector &p) { return (11 + p.Size()) * exact(p); }

// lap returns the seconds since its last call.
static double lap() {
  static auto last = std::chrono::steady_clock::now();
  const auto before = last;
  last = std::chrono::steady_clock::now();
  return std::chrono::duration<double>(last - before).count();
}

int main(int, char **argv) {
  Mpi::Init();
  Hypre::Init();
  lap();
  Mesh mesh(argv[1], 1, 0);
  const double reading = lap();

  H1_FECollection elements(atoi(argv[2]), mesh.Dimension());
  FiniteElementSpace space(&mesh, &elements);
  Array<int> fixed;
  space.GetBoundaryTrueDofs(fixed);
  FunctionCoefficient value(exact), load(source);
  GridFunction u(&space);
  u = 0.0;
  Array<int> everywhere(mesh.bdr_attributes.Max());
  everywhere = 1;
  u.ProjectBdrCoefficient(value, everywhere);
  LinearForm b(&space);
  b.AddDomainIntegrator(new DomainLFIntegrator(load));
  b.Assemble();
  BilinearForm a(&space);
  a.AddDomainIntegrator(new DiffusionIntegrator);
  a.Assemble();
  SparseMatrix A;
  Vector X, B;
  a.FormLinearSystem(fixed, u, b, A, X, B);

  // The faster of the two usual preconditioners: Gauss-Seidel on few nodes across, and otherwise BoomerAMG.
  CGSolver cg;
  cg.SetRelTol(1e-10);
  cg.SetMaxIter(10000);
  if (pow(A.Height(), 1.0 / mesh.Dimension()) < 60) {
    GSSmoother smoother(A);
    cg.SetPreconditioner(smoother);
    cg.SetOperator(A);
    cg.Mult(B, X);
  } else {
    HYPRE_BigInt rows[2] = {0, A.Height()};
    HypreParMatrix parallel(MPI_COMM_WORLD, A.Height(), rows, &A);
    HypreBoomerAMG amg;
    amg.SetPrintLevel(0);
    cg.SetPreconditioner(amg);
    cg.SetOperator(parallel);
    cg.Mult(B, X);
  }
  a.RecoverFEMSolution(X, b, u);
  const double solving = lap(), error = u.ComputeL2Error(value);
  printf("[%g, %g, %g, %d, %d, %.9g]\n", reading, solving, lap(), space.GetVSize(), cg.GetNumIterations(), error);
}
