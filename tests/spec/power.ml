(* Zarith's modular power, under a name that the extracted module Z does not hide. *)

let modulo = Z.powm
