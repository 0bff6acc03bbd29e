# The engines are registered whichever package is loaded first.
.onLoad <- function(libname, pkgname) {
  rlang::on_package_load("parsnip", register_with_parsnip())
  rlang::on_package_load("tidyclust", register_with_tidyclust())
}
