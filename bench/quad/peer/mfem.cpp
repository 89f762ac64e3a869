// Times MFEM on one core, and prints a JSON array of seconds.
//   mfem interpolate DIM ORDER Q1D N   physical and reference values, by nodes and by vdim, on N^DIM elements
//   mfem operator DIM ORDER Q1D N      space, partial assembly, product, diagonal, projection, load, error
//   mfem darcy ORDER FILE              reading, refining and bending, spaces, set-up, solve, errors; then the
//                                      iterations and the velocity's error
//   mfem files FOLDER                  reading box.mesh, box.msh and curved.mesh, which it writes first; refining; VTK
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "mfem.hpp"

using namespace mfem;

std::vector<double> results;

template <class F>
void once(F f) {
  const auto start = std::chrono::steady_clock::now();
  f();
  results.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

template <class F>
void median(F f) {
  f();
  for (int i = 0; i < 3; i++) once(f);
  std::sort(results.end() - 3, results.end());
  results.end()[-3] = results.end()[-2];
  results.resize(results.size() - 2);
}

void interpolate(FiniteElementSpace &space, const IntegrationRule &rule) {
  Mesh &mesh = *space.GetMesh();
  Vector none, x(space.GetNE() * space.GetFE(0)->GetDof()), values(space.GetNE() * rule.Size() * mesh.Dimension());
  x.Randomize(1);
  QuadratureInterpolator interpolator(space, rule);
  for (QVectorLayout layout : {QVectorLayout::byNODES, QVectorLayout::byVDIM}) {
    interpolator.SetOutputLayout(layout);
    median([&] { interpolator.Mult(x, QuadratureInterpolator::PHYSICAL_VALUES, values, none, none); });
    median([&] { interpolator.Values(x, values); });
  }
}

void gradDiv(FiniteElementSpace &space, const IntegrationRule &rule) {
  BilinearForm a(&space);
  a.SetAssemblyLevel(AssemblyLevel::PARTIAL);
  for (BilinearFormIntegrator *term : std::vector<BilinearFormIntegrator *>{new DivDivIntegrator, new VectorFEMassIntegrator}) {
    term->SetIntRule(&rule);
    a.AddDomainIntegrator(term);
  }
  Vector x(space.GetVSize()), y(x.Size());
  x.Randomize(1);
  once([&] { a.Assemble(); });
  median([&] { a.Mult(x, y); });
  once([&] { a.AssembleDiagonal(y); });
  VectorFunctionCoefficient f(space.GetMesh()->Dimension(), [](const Vector &p, Vector &v) { v = p; });
  GridFunction u(&space);
  once([&] { u.ProjectCoefficient(f); });
  LinearForm b(&space);
  auto *load = new VectorFEDomainLFIntegrator(f);
  load->SetIntRule(&rule);
  b.AddDomainIntegrator(load);
  once([&] { b.Assemble(); });
  std::vector<const IntegrationRule *> rules(Geometry::NumGeom, &rule);
  once([&] { u.ComputeL2Error(f, rules.data()); });
}

void onBox(bool operators, int dim, int order, int q1d, int n) {
  Mesh mesh = dim == 2 ? Mesh::MakeCartesian2D(n, n, Element::QUADRILATERAL, false, 1, 1, false)
                       : Mesh::MakeCartesian3D(n, n, n, Element::HEXAHEDRON, 1, 1, 1, false);
  RT_FECollection collection(order, dim);
  FiniteElementSpace *space;
  once([&] { space = new FiniteElementSpace(&mesh, &collection), space->GetElementRestriction(ElementDofOrdering::LEXICOGRAPHIC); });
  const IntegrationRule &rule = IntRules.Get(mesh.GetElementGeometry(0), 2 * q1d - 1);
  if (operators) return gradDiv(*space, rule);
  results.clear();
  interpolate(*space, rule);
}

// These are the functions of job.go.
void bend(const Vector &p, Vector &moved) { moved = p, moved[0] += 0.3 * p[1] * p[1]; }
double pressure(const Vector &p) { return sin(3 * p[0]) * (1 + p[1]); }
void velocity(const Vector &p, Vector &u) { u = 0.0, u[0] = -3 * cos(3 * p[0]) * (1 + p[1]), u[1] = -sin(3 * p[0]); }

// The method is that of MFEM's example 5p: MINRES, with the diagonal of M and BoomerAMG on B diag(M)^-1 B^T.
// Above order 0, M is partially assembled, which is faster.
void darcy(int order, const char *file) {
  Mpi::Init();
  Hypre::Init();
  Mesh mesh;
  once([&] { mesh = Mesh(file); });
  once([&] { mesh.UniformRefinement(), mesh.SetCurvature(2), mesh.Transform(bend); });
  const int dim = mesh.Dimension();
  RT_FECollection fluxes(order, dim);
  L2_FECollection scalars(order, dim);
  FiniteElementSpace *V, *P;
  once([&] { V = new FiniteElementSpace(&mesh, &fluxes), P = new FiniteElementSpace(&mesh, &scalars); });

  const IntegrationRule &rule = IntRules.Get(mesh.GetElementGeometry(0), 2 * order + 5);
  FunctionCoefficient p(pressure);
  ProductCoefficient source(9, p), boundary(-1, p);
  Array<int> offsets({0, V->GetVSize(), V->GetVSize() + P->GetVSize()});
  BlockVector x(offsets), b(offsets);
  BilinearForm M(V);
  MixedBilinearForm B(V, P);
  BlockOperator system(offsets);
  BlockDiagonalPreconditioner preconditioner(offsets);
  HYPRE_BigInt rows[2] = {0, P->GetVSize()};
  once([&] {
    LinearForm g(V, b.GetBlock(0).GetData()), f(P, b.GetBlock(1).GetData());
    g.AddBoundaryIntegrator(new VectorFEBoundaryFluxLFIntegrator(boundary));
    f.AddDomainIntegrator(new DomainLFIntegrator(source, &rule));
    f.UseFastAssembly(true);
    g.Assemble(), f.Assemble(), f.Neg();
    auto *mass = new VectorFEMassIntegrator;
    mass->SetIntRule(&rule);
    if (order > 0) M.SetAssemblyLevel(AssemblyLevel::PARTIAL);
    M.AddDomainIntegrator(mass);
    M.Assemble(), M.Finalize();
    B.AddDomainIntegrator(new VectorFEDivergenceIntegrator);
    B.Assemble(), B.Finalize();
    B.SpMat().Threshold(1e-13); // all but one line of nodes in each direction is zero but for rounding
    B.SpMat() *= -1;
    Vector diagonal(V->GetVSize());
    M.AssembleDiagonal(diagonal);
    SparseMatrix *Bt = Transpose(B.SpMat()), scaled(*Bt);
    preconditioner.SetDiagonalBlock(0, new OperatorJacobiSmoother(diagonal, *new Array<int>));
    diagonal.Reciprocal();
    scaled.ScaleRows(diagonal);
    auto *amg = new HypreBoomerAMG(*new HypreParMatrix(MPI_COMM_WORLD, rows[1], rows, Mult(B.SpMat(), scaled)));
    amg->SetPrintLevel(0);
    amg->Setup(b.GetBlock(1), x.GetBlock(1));
    preconditioner.SetDiagonalBlock(1, amg);
    system.SetBlock(0, 0, &M), system.SetBlock(0, 1, Bt), system.SetBlock(1, 0, &B.SpMat());
  });
  MINRESSolver solver;
  once([&] {
    solver.SetRelTol(1e-8), solver.SetMaxIter(1000);
    solver.SetOperator(system), solver.SetPreconditioner(preconditioner);
    x = 0.0;
    solver.Mult(b, x);
  });
  double error;
  once([&] {
    std::vector<const IntegrationRule *> rules(Geometry::NumGeom, &rule);
    VectorFunctionCoefficient u(dim, velocity);
    error = GridFunction(V, x.GetBlock(0).GetData()).ComputeL2Error(u, rules.data());
    GridFunction(P, x.GetBlock(1).GetData()).ComputeL2Error(p, rules.data());
  });
  results.insert(results.end(), {double(solver.GetNumIterations()), error});
}

void files(const std::string &folder) {
  Mesh mesh, gmsh, curved;
  once([&] { mesh = Mesh(folder + "/box.mesh"); });
  once([&] { gmsh = Mesh(folder + "/box.msh"); });
  gmsh.SetCurvature(2), gmsh.Transform(bend), gmsh.Save(folder + "/curved.mesh");
  once([&] { curved = Mesh(folder + "/curved.mesh"); });
  once([&] { Mesh(mesh).UniformRefinement(); });
  RT_FECollection collection(0, mesh.Dimension());
  FiniteElementSpace space(&mesh, &collection);
  GridFunction u(&space);
  u.Randomize(1);
  ParaViewDataCollection output("paraview", &mesh);
  output.SetPrefixPath(folder), output.SetCompression(false), output.RegisterField("u", &u);
  once([&] { output.Save(); });
}

int main(int, char **argv) {
  const std::string mode = argv[1];
  if (mode == "darcy") darcy(atoi(argv[2]), argv[3]);
  else if (mode == "files") files(argv[2]);
  else onBox(mode == "operator", atoi(argv[2]), atoi(argv[3]), atoi(argv[4]), atoi(argv[5]));
  for (size_t i = 0; i < results.size(); i++) printf("%c%g", i ? ',' : '[', results[i]);
  puts("]");
}
