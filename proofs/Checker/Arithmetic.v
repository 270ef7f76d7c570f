(** The operators of [Micro] on symbolic words. What cannot be done by moving slices is
    emitted as a straight-line program over the integers, in which nothing wraps. *)
From Rung.Checker Require Export Layout.

Definition compute (op : operator) (x y : source) : M source :=
  match op, x, y with
  | _, Literal a, Literal b => ret (Literal (operate op a b))
  | Add, Literal 0, z | Add, z, Literal 0 | Sub, z, Literal 0 => ret z
  | Mul, Literal 0, _ | Mul, _, Literal 0 => ret (Literal 0)
  | _, _, _ => emit (Arithmetic op x y)
  end.

Definition read_piece (how : reading) (p : piece) : M source :=
  match origin p, how with
  | Literal z, (Unsigned | Wrapping) => ret (Literal (extract (offset p) (length_of p) z))
  | Literal z, Signed => ret (Literal (sign_extend (length_of p) (shift_right z (offset p))))
  | x, _ => emit (Slice how (offset p) (length_of p) x)
  end.

(** The low [n] bits of [w] as an integer. [how] applies to the piece that ends at bit [n]. *)
Fixpoint number (how : reading) (n : N) (w : word) : M source :=
  match w with
  | [] => ret (Literal 0)
  | p :: rest =>
      if (n <=? length_of p)%N then read_piece how {| origin := origin p; offset := offset p; length_of := n |}
      else
        let! low := read_piece Unsigned p in
        let! high := number how (n - length_of p) rest in
        let! shifted := compute Mul (Literal (Integers.pow2 (length_of p))) high in
        compute Add low shifted
  end.

Definition exact_number (w : word) : M source := number Unsigned (width_of w) w.

Definition modular (op : operator) (n : N) (v w : word) : M word :=
  let! x := number Wrapping n v in
  let! y := number Wrapping n w in
  let! z := compute op x y in
  ret (whole n z).

(** A pointer plus or minus a constant is a pointer, with the carry above it. *)
Definition offset_pointer (op : operator) (sign : Z) (n : N) (v w : word) : M word :=
  match as_pointer v, as_constant w with
  | Some (k, o, m), Some c =>
      let size := Integers.pow2 m in
      let moved := Pointer k (o + sign * (if 2 * c <? size then c else c - size)) in
      if (n <=? m)%N then ret (whole n moved)
      else let! sum := modular op n v w in ret (prefix m (whole m moved) (drop m sum))
  | _, _ => modular op n v w
  end.

(** * And, or, xor: split into runs on which one side is all zeros or all ones *)

(** Any answer is sound. *)
Fixpoint equal_bits (fuel : nat) (z : Z) : N :=
  match fuel with
  | O => 1
  | S fuel => if Bool.eqb (Z.odd z) (Z.odd (Z.div2 z)) then N.succ (equal_bits fuel (Z.div2 z)) else 1
  end.

Definition run_length (n : N) (v w : word) : N :=
  let run z o m := N.min m (equal_bits (N.to_nat m) (shift_right z o)) in
  N.min n
    match v, w with
    | [], _ | _, [] => n
    | p :: _, q :: _ =>
        let m := N.min (length_of p) (length_of q) in
        match origin p, origin q with
        | Literal _, Literal _ => m
        | Literal z, _ => run z (offset p) m
        | _, Literal z => run z (offset q) m
        | _, _ => m
        end
    end.

Definition unwrapped (op : operator) (n : N) (v w : word) : M word :=
  let! x := exact_number v in let! y := exact_number w in let! z := compute op x y in ret (whole n z).

Definition with_mask (op : operator) (n : N) (v w : word) : option (M word) :=
  let? c := as_constant w in
  if c =? 0 then Some (ret match op with And => [] | _ => v end)
  else if c =? Integers.ones n then
    Some match op with And => ret v | Or => ret w | _ => unwrapped Sub n w v end
  else None.

Definition logic_run (op : operator) (n : N) (v w : word) : M word :=
  match with_mask op n v w with
  | Some m => m
  | None => match with_mask op n w v with Some m => m | None => unwrapped op n v w end
  end.

Fixpoint logic (fuel : nat) (op : operator) (n : N) (v w : word) : M word :=
  match fuel with
  | O => unwrapped op n v w
  | S fuel =>
      if (n =? 0)%N then ret [] else
      let m := run_length n v w in
      let! low := logic_run op m (slice 0 m v) (slice 0 m w) in
      let! high := logic fuel op (n - m) (drop m v) (drop m w) in
      ret (prefix m low high)
  end.

Definition align_pointer (L : layout) (n : N) (v w : word) : option word :=
  let? (k, o, m) := as_pointer v in
  let? c := as_constant w in
  let? (j, anchor, a, k') := alignment L in
  if Pos.eqb j k && (m =? n)%N && (c =? join a 0 (-1) mod pow2 n) && ((o - anchor) mod pow2 a =? 0)
  then Some (whole n (Pointer k' (o - anchor))) else None.

Definition binary (L : layout) (op : operator) (n : N) (v w : word) : M word :=
  match op with
  | Add => if as_pointer w then offset_pointer Add 1 n w v else offset_pointer Add 1 n v w
  | Sub => offset_pointer Sub (-1) n v w
  | Mul => modular Mul n v w
  | And => match align_pointer L n v w with Some p => ret p | None => logic (N.to_nat n) And n v w end
  | Or | Xor => logic (N.to_nat n) op n v w
  | ShiftRight =>
      match as_constant w with
      | Some c => ret (slice (Z.to_N c) n v)
      | None => unwrapped ShiftRight n v w
      end
  end.

Definition is_modular (op : operator) : Prop := op = Add \/ op = Sub \/ op = Mul.
Definition is_logic (op : operator) : Prop := op = And \/ op = Or \/ op = Xor.

Lemma bits_congruent n x : congruent (pow2 n) (bits 0 n x) x.
Proof. rewrite bits_low. apply residue_congruent. pose proof (pow2_pos n). lia. Qed.

Lemma congruent_bits n x y : congruent (pow2 n) x y -> bits 0 n x = bits 0 n y.
Proof. rewrite !bits_low. apply congruent_residues. pose proof (pow2_pos n). lia. Qed.

Lemma operate_congruent op m a b c d : is_modular op ->
  congruent m a b -> congruent m c d -> congruent m (operate op a c) (operate op b d).
Proof. intros [-> | [-> | ->]] Hab Hcd; cbn; now rewrite Hab, Hcd. Qed.

Lemma signed_join m n x y : (m < n)%N -> signed n (join m x y) = bits 0 m x + pow2 m * signed (n - m) y.
Proof.
  intros Hlt. unfold signed.
  replace (bits 0 n (join m x y)) with (join m x (bits 0 (n - m) y)) by bitwise. unfold join.
  rewrite (pow2_split m n), (pow2_split 1 (n - m)) by lia. change (pow2 1) with 2.
  pose proof (bits_range 0 m x) as Hlow.
  do 2 match goal with |- context [?a <? ?b] => destruct (Z.ltb_spec a b) end; nia.
Qed.

Lemma ones_bits n : pow2 n - 1 = bits 0 n (-1).
Proof. pose proof (pow2_pos n). rewrite bits_low. apply (Z.mod_unique_pos _ _ (-1)); lia. Qed.

(** What [number] promises of its result [z], when its word is [x]. *)
Definition reads_as (how : reading) (n : N) (x z : Z) : Prop :=
  match how with
  | Unsigned => z = bits 0 n x
  | Signed => z = signed n x
  | Wrapping => bits 0 n z = bits 0 n x
  end.

Section Soundness.
  Variable W : world.
  Notation "⟦ w ⟧" := (denote (env W) (base W) w).
  Notation worth := (source_value (env W) (base W)).

  Lemma compute_sound op x y : yields W (compute op x y) (fun z => worth z = operate op (worth x) (worth y)).
  Proof.
    destruct op, x as [[] | |], y as [[] | |]; try apply yields_emit; apply yields_ret;
      cbn [source_value operate]; lia.
  Qed.

  Lemma read_piece_sound how p :
    yields W (read_piece how p) (fun z => reads_as how (length_of p) (worth (origin p) / pow2 (offset p)) (worth z)).
  Proof.
    unfold read_piece. destruct (origin p), how;
      (apply yields_ret || (conclude yields_emit as x Hx; rewrite Hx));
      cbn [reads_as operation_value read_as source_value]; rewrite ?sign_extend_eq, ?extract_eq, ?shift_right_eq;
      reflexivity || bitwise.
  Qed.

  Lemma number_sound how w : forall n, yields W (number how n w) (fun z => reads_as how n ⟦w⟧ (worth z)).
  Proof.
    induction w as [| p w IH]; intros n; cbn [number denote].
    - apply yields_ret. assert (Hzero : bits 0 n 0 = 0) by bitwise. pose proof (pow2_pos n).
      destruct how; cbn [reads_as source_value]; unfold signed; rewrite ?Hzero; try reflexivity.
      now destruct (Z.ltb_spec (2 * 0) (pow2 n)); [| lia].
    - set (x := worth (origin p) / pow2 (offset p)). destruct (N.leb_spec n (length_of p)).
      + conclude read_piece_sound as z Hz.
        assert (Hlow : bits 0 n (join (length_of p) x ⟦w⟧) = bits 0 n x) by bitwise.
        destruct how; cbn [reads_as]; unfold signed; rewrite Hlow; exact Hz.
      + step read_piece_sound as low Hlow. step IH as high Hhigh. step compute_sound as shifted Hshifted.
        conclude compute_sound as z Hz. rewrite Hz, Hshifted, Hlow, quick_pow2_eq. cbn [operate source_value].
        fold x. destruct how; cbn [reads_as] in *.
        * fold (join (length_of p) x (worth high)). rewrite Hhigh. bitwise.
        * now rewrite signed_join, Hhigh.
        * fold (join (length_of p) x (worth high)).
          assert (Hjoin : forall y, bits 0 n (join (length_of p) x y) =
                                    join (length_of p) x (bits 0 (n - length_of p) y)) by (intros y; bitwise).
          now rewrite !Hjoin, Hhigh.
  Qed.

  Lemma exact_number_sound w : yields W (exact_number w) (fun z => worth z = ⟦w⟧).
  Proof. conclude number_sound as z Hz. rewrite Hz. now apply denote_fits. Qed.

  Definition computes (m : M word) (op : operator) (n : N) (v w : word) : Prop :=
    yields W m (fun r => ⟦r⟧ = bits 0 n (operate op ⟦v⟧ ⟦w⟧)).

  Lemma modular_sound op n v w : is_modular op -> computes (modular op n v w) op n v w.
  Proof.
    intros Hop. step number_sound as x Hx. step number_sound as y Hy. step compute_sound as z Hz.
    apply yields_ret. rewrite denote_whole, Hz. apply congruent_bits, operate_congruent; [easy | |].
    - rewrite <- (bits_congruent n (worth x)), Hx. apply bits_congruent.
    - rewrite <- (bits_congruent n (worth y)), Hy. apply bits_congruent.
  Qed.

  Lemma offset_pointer_sound op sign n v w : (op, sign) = (Add, 1) \/ (op, sign) = (Sub, -1) ->
    computes (offset_pointer op sign n v w) op n v w.
  Proof.
    intros Hsign. assert (Hop : is_modular op) by (unfold is_modular; intuition congruence).
    unfold offset_pointer. destruct (as_pointer v) as [[[k o] m] |] eqn:Hv; [| now apply modular_sound].
    destruct (as_constant w) as [c |] eqn:Hw; [| now apply modular_sound].
    rewrite quick_pow2_eq. set (moved := Pointer k _).
    assert (Hmoved : bits 0 m (worth moved) = bits 0 m (operate op ⟦v⟧ ⟦w⟧)).
    { erewrite (as_pointer_sound _ _ v), (as_constant_sound _ _ w) by eassumption.
      apply congruent_bits. destruct (bits_congruent m (base W k + o)) as [q Hq]. cbn [moved source_value].
      destruct Hsign as [[= -> ->] | [= -> ->]], (2 * c <? pow2 m); cbn [operate];
        [exists (- q) | exists (- q - 1) | exists (- q) | exists (1 - q)]; lia. }
    destruct (N.leb_spec n m).
    - apply yields_ret. rewrite denote_whole.
      transitivity (bits 0 n (bits 0 m (worth moved))); [| rewrite Hmoved]; bitwise.
    - step modular_sound as sum Hsum. apply yields_ret.
      rewrite denote_prefix, denote_whole, denote_drop, Hsum, Hmoved. bitwise.
  Qed.

  Lemma unwrapped_sound op n v w : computes (unwrapped op n v w) op n v w.
  Proof.
    step exact_number_sound as x Hx. step exact_number_sound as y Hy. step compute_sound as z Hz.
    apply yields_ret. now rewrite denote_whole, Hz, Hx, Hy.
  Qed.

  Lemma with_mask_sound op n v w m : is_logic op -> bits 0 n ⟦v⟧ = ⟦v⟧ ->
    with_mask op n v w = Some m -> computes m op n v w.
  Proof.
    intros Hop Hfits. unfold with_mask, computes. destruct (as_constant w) as [c |] eqn:Hw; [| easy].
    apply (as_constant_sound (env W) (base W)) in Hw. rewrite quick_ones_eq, ones_bits.
    destruct (Z.eqb_spec c 0) as [-> | _]; [| destruct (Z.eqb_spec c (bits 0 n (-1))) as [-> |]; [| easy]];
      intros [= <-]; destruct Hop as [-> | [-> | ->]]; cbn [operate]; try apply yields_ret;
      rewrite ?Hw, ?Z.land_0_r, ?Z.lor_0_r, ?Z.lxor_0_r; try easy.
    - rewrite <- Hfits at 1. bitwise; now rewrite andb_true_r.
    - bitwise; now rewrite orb_true_r.
    - conclude unwrapped_sound as r Hr. rewrite Hr, Hw. cbn [operate].
      rewrite (congruent_bits n _ (-1 - ⟦v⟧)) by now rewrite (bits_congruent n (-1)).
      bitwise.
  Qed.

  Lemma logic_run_sound op n v w : is_logic op ->
    computes (logic_run op n (slice 0 n v) (slice 0 n w)) op n (slice 0 n v) (slice 0 n w).
  Proof.
    intros Hop. unfold logic_run.
    assert (Hfits : forall u, bits 0 n ⟦slice 0 n u⟧ = ⟦slice 0 n u⟧) by (intros u; rewrite denote_slice; bitwise).
    destruct with_mask eqn:Hright; [now apply with_mask_sound |].
    destruct (with_mask op n (slice 0 n w)) eqn:Hleft; [| apply unwrapped_sound].
    conclude (with_mask_sound _ _ _ _ _ Hop (Hfits w) Hleft) as r ->. f_equal.
    destruct Hop as [-> | [-> | ->]]; cbn; auto using Z.land_comm, Z.lor_comm, Z.lxor_comm.
  Qed.

  Lemma logic_sound op fuel : is_logic op -> forall n v w, computes (logic fuel op n v w) op n v w.
  Proof.
    intros Hop. induction fuel as [| fuel IH]; intros n v w; cbn [logic]; [apply unwrapped_sound |].
    destruct (N.eqb_spec n 0); [apply yields_ret; cbn [denote]; bitwise |].
    assert (Hm : (run_length n v w <= n)%N) by apply N.le_min_l.
    step logic_run_sound as low Hlow. step IH as high Hhigh. apply yields_ret.
    rewrite denote_prefix, Hlow, Hhigh, !denote_slice, !denote_drop.
    destruct Hop as [-> | [-> | ->]]; cbn [operate]; bitwise; f_equal; f_equal; lia.
  Qed.

  Lemma align_pointer_sound L n v w p : placed L (base W) ->
    align_pointer L n v w = Some p -> ⟦p⟧ = bits 0 n (Z.land ⟦v⟧ ⟦w⟧).
  Proof.
    intros Hplaced. unfold align_pointer.
    destruct (as_pointer v) as [[[k o] m] |] eqn:Hv, (as_constant w) as [c |] eqn:Hw,
      (alignment L) as [[[[j anchor] a] k'] |] eqn:Hanchor; try easy.
    destruct (_ && _) eqn:Htests; [| easy]. intros [= <-].
    rewrite !andb_true_iff, Pos.eqb_eq, N.eqb_eq, !Z.eqb_eq in Htests. destruct Htests as [[[-> ->] ->] Hstep].
    erewrite (as_pointer_sound _ _ v), (as_constant_sound _ _ w), denote_whole, <- bits_low by eassumption.
    pose proof (pow2_pos a) as Ha. apply Z.mod_divide in Hstep as [q Hq]; [| lia].
    replace (worth _) with (join a 0 ((base W k + o) / pow2 a)).
    - bitwise; rewrite ?andb_false_r, ?andb_true_r; reflexivity || (f_equal; lia).
    - cbn [source_value]. rewrite (aligned _ _ Hplaced _ _ _ _ Hanchor). unfold join.
      replace (bits 0 a 0) with 0 by bitwise.
      replace (base W k + o) with (base W k + anchor + q * pow2 a) by lia. rewrite Z.div_add; lia.
  Qed.

  Theorem binary_sound L op n v w : placed L (base W) -> computes (binary L op n v w) op n v w.
  Proof.
    intros Hplaced. destruct op; cbn [binary]; try (apply logic_sound; unfold is_logic; auto).
    - destruct (as_pointer w); [| apply offset_pointer_sound; auto].
      conclude offset_pointer_sound as r ->. cbn [operate]. now rewrite Z.add_comm.
    - apply offset_pointer_sound; auto.
    - apply modular_sound. unfold is_modular. auto.
    - destruct align_pointer eqn:Haligned; [| apply logic_sound; unfold is_logic; auto].
      apply yields_ret. now apply (align_pointer_sound L).
    - destruct (as_constant w) as [c |] eqn:Hw; [| apply unwrapped_sound].
      apply (as_constant_sound (env W) (base W)) in Hw. pose proof (denote_nonnegative (env W) (base W) w).
      apply yields_ret. cbn [operate]. rewrite denote_slice. replace ⟦w⟧ with (Z.of_N (Z.to_N c)) by lia.
      rewrite Z.shiftr_div_pow2 by lia. fold (pow2 (Z.to_N c)). bitwise.
  Qed.
End Soundness.
