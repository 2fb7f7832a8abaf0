//! `bnet._native`: the embedded commands, as Python sees them. `bnet/_native.pyi` has the types.

mod model;
mod reply;
mod waiting;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<model::Model>()?;
    module.add_class::<reply::Reply>()?;
    module.add_function(wrap_pyfunction!(reply::ask, module)?)
}
