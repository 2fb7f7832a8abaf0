//! Models that several tests use. A line `--- NAME` starts another file.

pub const CASCADE: &str = "targets, factors\nRas, EGF & !Drug\nERK, Ras\n";

/// `NF_kB` is left to calibrate, and the data say that it follows `Ras`.
pub const LINKED: &str = "\
targets, factors
Ras, EGF
#@ network \"prior.sif\"
#@ data \"course.csv\"
--- prior.sif
Ras 1 NF-kB
--- course.csv
TR:EGF,DA:ALL,DV:NF-kB
1,0,0
1,5,1
1,9,1
0,0,0
0,5,0
0,9,0
";
