(** The comb's table, and that every entry is right. It is computed here, with no proof, and then
    tested. A kernel's proof compares the kernel's own constants with it. *)
From Rung.Algorithms Require Export CombEntries.

(** A binary GCD that keeps a = u z and b = v z, modulo P. *)
Fixpoint find_inverse (fuel : nat) (a b u v : Z) : Z :=
  match fuel, a with
  | O, _ | _, 0 => v
  | S fuel, _ =>
      if Z.even a then find_inverse fuel (Z.div2 a) b (Z.div2 (if Z.even u then u else u + P)) v
      else if a <? b then find_inverse fuel (b - a) a (v - u) u else find_inverse fuel (a - b) b (u - v) v
  end.

Definition over (z : Z) (numerators : list Z) : list Z :=
  let inverse := find_inverse 1100 (z mod P) P 1 0 in map (fun a => product a inverse mod P) numerators.

Fixpoint find_table (rows : nat) (g : quadruple) : list (list (list Z)) * list Z :=
  match rows with
  | O => let '(x, y, z, t) := quad_sub g (quad_of SIXTEENTH) in ([], over z [x; y; z; t])
  | S rows =>
      let (ps, next) := row_from g in
      let (later, start) := find_table rows next in
      (map (fun '(x, y, z, t) => over (243332 * z) [121666 * (y - x); 121666 * (y + x); 243330 * t]) ps :: later, start)
  end.

Definition comb := Eval vm_compute in find_table 16 (quad_of SIXTEENTH).

Definition comb_entry (r j : nat) : list Z := nth j (nth r (fst comb) []) [].
Definition comb_start : list Z := snd comb.

Lemma comb_agrees : table_agrees (quad_of SIXTEENTH) (fst comb) comb_start = true.
Proof. vm_cast_no_check (eq_refl true). Qed.

Theorem comb_start_right : is_extended comb_start (multiple (row_weight 16 - 1)).
Proof. exact (proj1 (table_agrees_sound _ _ _ 0 first_multiple comb_agrees)). Qed.

Theorem comb_entry_right r j : (r < 16)%nat -> (j < 8)%nat ->
  is_entry (comb_entry r j) (multiple (8 * row_weight r * entry_value (Z.of_nat j))).
Proof. exact (proj2 (table_agrees_sound _ _ _ 0 first_multiple comb_agrees) r j). Qed.

#[global] Opaque comb_entry comb_start.
