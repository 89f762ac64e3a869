// Times MFEM on one core, and prints a JSON array of seconds.
//   mfem interpolate DIM ORDER Q1D N   physical and reference values, by nodes and by vdim, on N^DIM elements
//   mfem operator DIM ORDER Q1D N      space, partial assembly, product, diagonal, projection, load, error
#include <algorithm>
#include <chrono>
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

int main(int, char **argv) {
  const bool operators = std::string(argv[1]) == "operator";
  const int dim = atoi(argv[2]), order = atoi(argv[3]), q1d = atoi(argv[4]), n = atoi(argv[5]);
  Mesh mesh = dim == 2 ? Mesh::MakeCartesian2D(n, n, Element::QUADRILATERAL, false, 1, 1, false)
                       : Mesh::MakeCartesian3D(n, n, n, Element::HEXAHEDRON, 1, 1, 1, false);
  RT_FECollection collection(order, dim);
  FiniteElementSpace *space;
  once([&] { space = new FiniteElementSpace(&mesh, &collection), space->GetElementRestriction(ElementDofOrdering::LEXICOGRAPHIC); });
  const IntegrationRule &rule = IntRules.Get(dim == 2 ? Geometry::SQUARE : Geometry::CUBE, 2 * q1d - 1);
  if (operators) {
    gradDiv(*space, rule);
  } else {
    results.clear();
    interpolate(*space, rule);
  }
  for (size_t i = 0; i < results.size(); i++) printf("%c%g", i ? ',' : '[', results[i]);
  puts("]");
}
