(** Untrusted. Where the kernels that encode a point keep the variables of their route. *)
From Rung.Algorithms Require Export EncodeRoute.
From Rung.Hints Require Export InversionStops.

(** [element] is the holder of a numerator, at the landmark [before]. *)
Definition encode_sketches (site : inversion_site) (element : landmark -> string -> holder) (before affine : label) :
  list sketch :=
  let m := find_mark (site_marks site) before in
  stop_at_mark (site_marks site) at_affine affine
    (fun m => [(quotient 0, canonical m "affine_x"); (quotient 1, canonical m "affine_y")]) ::
  inversion_sketches site [(numerator 0, element m "x"); (numerator 1, element m "y")]%string.

Definition encode_in_jasmin (marks : list landmark) : list sketch :=
  encode_sketches (in_jasmin marks) saturated (At "numerators" 0) at_affine.

Definition encode_in_c (r : radix) (source : C.Load.c_source) (name prefix : string) : list sketch :=
  encode_sketches (in_c source name prefix) (tight r) (At (name ++ ": " ++ prefix ++ "invert") 0)
    (At (name ++ ": after " ++ prefix ++ "to_bytes") 2).
