(** Untrusted. Where the inversion by divsteps keeps its variables, in Jasmin and in C. *)
From Rung.Algorithms Require Export InversionLegs.
From Rung.Hints Require Export Background FieldHolders.
From Rung.Hints Require Statements.
From Rung.Machine Require C.Load.

Definition canonical (m : landmark) (name : string) : holder := ranged (spot m name 0 256) (0, P - 1).

Record inversion_site := {
  site_marks : list landmark;
  site_mark : label -> label;  (* the landmark of each stop *)
  site_steps : nat;  (* in a pass *)
  site_limb : landmark -> nat -> nat -> view  (* of which number, and which limb *)
}.

Section Site.
  Variable site : inversion_site.

  Definition limb_holder (m : landmark) (k count : nat) : holder :=
    in_limbs (map (fun i => 30 * N.of_nat i)%N (seq 0 count))
      (fun i => if (i <? 8)%nat then site_limb site m k i else as_signed (site_limb site m k i))
      (fun i => if (i <? 8)%nat then unsigned_range 30 else signed_range 24).

  Definition numbers_at (m : landmark) : list (label * holder) :=
    flat_map (fun k =>
      [(integer k, limb_holder m k 9); (top k, ranged (as_signed (site_limb site m k 8)) (signed_range 24))]) four.

  Definition in_round (m : landmark) : list (label * holder) :=
    let word name := as_signed (spot m name 0 64) in
    [(zeta, plain (word "zeta")); (round, plain (spot m "round" 0 64));
     (packed_f, ranged (word "packed_f") (signed_range 63));
     (packed_g, ranged (word "packed_g") (signed_range 63))]%string ++
    numbers_at m.

  (** The caller's variables are [kept] in the frame. *)
  Definition inversion_sketches (kept : list (label * holder)) : list sketch :=
    let sketch name held := stop_at_mark (site_marks site) name (site_mark site name) (fun m => held m ++ kept) in
    [sketch at_invert (fun m => [(divisor, canonical m "x")]);
     sketch at_stepped (fun m => map (fun k => (lower k, limb_holder m k 8)) four ++ in_round m);
     sketch at_applied in_round; sketch at_reduced numbers_at;
     sketch at_inverted (fun m => [(inverse, saturated m "inverse")])] ++
    map (fun i => sketch (at_step i) (fun m => (pass, plain (spot m "pass" 0 64)) :: in_round m))
      (seq 0 (S (site_steps site))).
End Site.

Definition in_jasmin (marks : list landmark) : inversion_site := {|
  site_marks := marks; site_mark x := x; site_steps := 10;
  site_limb m k i := spot m "state" (N.of_nat (256 * i + 64 * k)) 32
|}.

(** The static functions of the kernel [name] begin with [prefix]. *)
Definition in_c (source : C.Load.c_source) (name prefix : string) : inversion_site :=
  let within what := At (prefix ++ "invert: " ++ what) 0 in
  let marks :=
    [(at_invert, within (prefix ++ "split")); (at_step 0, within "for pass"); (at_step 1, within "next pass");
     (at_stepped, within "after for pass"); (at_applied, within "next round"); (at_reduced, within "after for round");
     (at_inverted, within ("after " ++ prefix ++ "join"))]%string in {|
  site_marks := Statements.from_c 4096 source name;
  site_mark x := match labelled x marks with Some mark => mark | None => x end;
  site_steps := 1;
  site_limb m k i := spot m (nth k ["f"; "g"; "d"; "e"] "")%string (N.of_nat (32 * i)) 32
|}.
